/** A schema as the JSON document that pistachio prints for {@code parse} and {@code dump --json}, and that its lint rules read. */
package dev.pista.engine.workflow.document;
