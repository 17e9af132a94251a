/** A private, temporary PostgreSQL server for the demo, rehearsals, imports and tests. */
package dev.pista.engine.database.embedded;
