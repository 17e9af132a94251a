package dev.pista.engine.catalog;

/** How {@code pg_depend} and {@code pg_description} point at an object. */
record Address(long catalog, long oid) {}
