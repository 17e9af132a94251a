/** A plan as the next migration in the folder of another tool: Flyway, goose, dbmate or golang-migrate. */
package dev.pista.engine.workflow.migration;
