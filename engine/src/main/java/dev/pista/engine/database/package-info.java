/** Everything that talks to a server before there is a plan: connections, the catalog, and the embedded server. */
package dev.pista.engine.database;
