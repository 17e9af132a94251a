/**
 * Builds a schema from instructions. They run in file order, with the effect that PostgreSQL would give them; one that
 * needs an object that is declared further on waits for it.
 */
package dev.pista.engine.source.draft;
