/** Reads schema files into {@link dev.pista.engine.schema.Declarations}. No parse-tree type leaves this package. */
package dev.pista.engine.source;
