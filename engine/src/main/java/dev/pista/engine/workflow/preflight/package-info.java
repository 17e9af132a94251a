/** Looks, without writing, for what would hold up or fail a plan if it ran now. */
package dev.pista.engine.workflow.preflight;
