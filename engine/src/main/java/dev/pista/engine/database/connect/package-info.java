/** Reaches a server wherever psql does: libpq's strings, variables and files become JDBC connections. */
package dev.pista.engine.database.connect;
