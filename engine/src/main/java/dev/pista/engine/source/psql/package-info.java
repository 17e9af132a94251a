/** What psql does to a script before the server sees it: variables, conditions and includes. */
package dev.pista.engine.source.psql;
