/**
 * Prints a schema as files that plan as no change. {@link dev.pista.engine.dump.Dumper} serves {@code pista dump},
 * {@link dev.pista.engine.dump.SchemaCopy} a rehearsal and {@link dev.pista.engine.dump.ObjectDdl} a comparison.
 */
package dev.pista.engine.dump;
