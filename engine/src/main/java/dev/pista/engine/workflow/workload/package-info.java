/** Finds the queries in {@code pg_stat_statements} that a plan would break, by preparing them. None is ever run. */
package dev.pista.engine.workflow.workload;
