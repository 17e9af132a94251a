package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A type as it stands at one point of a plan. It keeps its identity through renames. */
final class KnownType {
    enum Form {
        /** Not in the snapshot, and the server has not been asked yet. */
        UNRESOLVED,
        /** The server does not have it either. */
        UNKNOWN,
        PLAIN,
        DOMAIN,
        COMPOSITE,
        ENUM_OR_RANGE
    }

    /** What the server called it before the plan. */
    final Name serverName;

    final Set<KnownColumn> columns = new LinkedHashSet<>();
    /** The domains that are directly over it. */
    final Set<KnownType> domains = new LinkedHashSet<>();

    Form form;

    @Nullable
    TypeUse base;

    @Nullable
    Name collation;

    @Nullable
    Expression defaultValue;

    boolean notNull;
    int checks;

    KnownType(Name serverName, Form form) {
        this.serverName = serverName;
        this.form = form;
    }
}
