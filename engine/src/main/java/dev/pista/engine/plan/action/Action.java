package dev.pista.engine.plan.action;

import dev.pista.engine.schema.ObjectId;
import java.util.List;

/** One statement. The objects in it go by the names that they have when it runs. */
public sealed interface Action permits ObjectAction, IndexAction, TypeAction, TableClause, BulkAlter, RewriteAction {
    ObjectId subject();

    /** With its closing semicolon. */
    String sql();

    /** The single actions whose work it does: itself, unless it merges them or stands for them. */
    default List<? extends Action> parts() {
        return List.of(this);
    }
}
