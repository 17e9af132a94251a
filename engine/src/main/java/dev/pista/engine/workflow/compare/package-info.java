/** Two databases or sets of files side by side: reading them, and listing, printing and reporting how they differ. */
package dev.pista.engine.workflow.compare;
