/** How long a scan, rewrite or index build may take, going by those in History. */
package dev.pista.engine.workflow.estimate;
