/** Runs plans and scripts in scratch databases, which are always dropped afterwards. */
package dev.pista.engine.workflow.rehearse;
