/** Finds faults in what the files declare, with no database, and mends them. Start at {@link Linter} and {@link LintRule}. */
package dev.pista.engine.workflow.lint;
