package dev.pista.engine.database.catalog;

/**
 * An object was dropped while the catalog was read. Rows come from one snapshot, but the functions that print them
 * look at the catalog as it is now.
 */
final class CatalogChanged extends RuntimeException {
    private static final long serialVersionUID = 1;

    CatalogChanged() {
        super("an object was dropped");
    }
}
