package dev.pista.engine.plan;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** What {@code --allow-drop} can name. */
public enum DropKind {
    TABLE,
    VIEW,
    ENUM,
    DOMAIN,
    COMPOSITE_TYPE,
    RANGE_TYPE,
    SEQUENCE,
    ROUTINE,
    COLUMN,
    CONSTRAINT,
    FOREIGN_KEY,
    INDEX,
    POLICY,
    TRIGGER,
    RULE,
    STATISTICS,
    COLLATION,
    OPERATOR,
    CAST,
    TEXT_SEARCH,
    PUBLICATION,
    EVENT_TRIGGER,
    SERVER,
    /** Not an object, but what a conversion would round or cut from stored values. */
    PRECISION,
    EXTENSION,
    SCHEMA;

    /** What {@code all} stands for: extensions and schemas must be named. */
    public static Set<DropKind> all() {
        return EnumSet.complementOf(EnumSet.of(EXTENSION, SCHEMA));
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
