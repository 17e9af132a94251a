/** One schema in many databases and tenant schemas: their status, their plans in groups, and rollouts. */
package dev.pista.engine.workflow.fleet;
