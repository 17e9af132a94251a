/** Differences in units that can be chosen, what each unit needs, and the declarations that remove only the chosen ones. */
package dev.pista.engine.workflow.sync;
