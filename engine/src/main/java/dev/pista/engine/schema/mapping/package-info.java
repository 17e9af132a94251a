/** Carrying the new name of a schema, an object, a column or an enum value through names and SQL text. */
package dev.pista.engine.schema.mapping;
