package dev.pista.engine.action;

import dev.pista.engine.model.ObjectId;

/** One statement. The objects in it go by the names that they have when it runs. */
public sealed interface Action permits ObjectAction, IndexAction, TypeAction, TableClause, BulkAlter {
    ObjectId subject();

    /** With its closing semicolon. */
    String sql();
}
