package dev.pista.engine.plan.action;

import dev.pista.engine.schema.ObjectId;

/** One statement. The objects in it go by the names that they have when it runs. */
public sealed interface Action permits ObjectAction, IndexAction, TypeAction, TableClause, BulkAlter, RewriteAction {
    ObjectId subject();

    /** With its closing semicolon. */
    String sql();
}
