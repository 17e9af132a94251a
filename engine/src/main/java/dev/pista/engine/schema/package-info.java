/**
 * Immutable records that describe a schema, the same whether they come from files or from a catalog. Where an
 * object was declared, and what the database knows beyond its definition, are kept beside them.
 */
package dev.pista.engine.schema;
