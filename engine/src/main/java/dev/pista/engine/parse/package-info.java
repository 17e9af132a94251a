/** Reads schema files into {@link dev.pista.engine.model.Declarations}. No parse-tree type leaves this package. */
package dev.pista.engine.parse;
