/**
 * Prints a schema as files that plan as no change. {@link dev.pista.engine.workflow.dump.Dumper} serves {@code pista dump},
 * {@link dev.pista.engine.workflow.dump.SchemaCopy} a rehearsal and {@link dev.pista.engine.workflow.dump.ObjectDdl} a comparison.
 */
package dev.pista.engine.workflow.dump;
