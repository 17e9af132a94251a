/**
 * Reads a database into the model. {@link dev.pista.engine.database.catalog.CatalogReader} is the way in: each {@code *Reader}
 * behind it holds the queries for a few kinds of object, and all of them go to the server in one batch.
 */
package dev.pista.engine.database.catalog;
