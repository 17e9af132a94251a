package dev.pista.engine.schema;

import java.util.Locale;

/** What an {@link ObjectId} identifies. Objects that share a name space and can replace each other share a kind. */
public enum Kind {
    SCHEMA,
    EXTENSION,
    FOREIGN_DATA_WRAPPER,
    SERVER,
    COLLATION,
    TEXT_SEARCH_PARSER,
    TEXT_SEARCH_TEMPLATE,
    TEXT_SEARCH_DICTIONARY,
    TEXT_SEARCH_CONFIGURATION,
    /** An enum, domain, composite or range type. */
    TYPE,
    DOMAIN_CONSTRAINT,
    SEQUENCE,
    /** A function, procedure or aggregate. */
    ROUTINE,
    OPERATOR,
    OPERATOR_FAMILY,
    OPERATOR_CLASS,
    CAST,
    /** A plain, partitioned or foreign table. */
    TABLE,
    /** A column of a table or view, or an attribute of a composite type. */
    COLUMN,
    /** The default or generation expression of a column. */
    DEFAULT,
    CONSTRAINT,
    INDEX,
    STATISTICS,
    /** A plain or materialized view. */
    VIEW,
    TRIGGER,
    RULE,
    POLICY,
    PUBLICATION,
    EVENT_TRIGGER,
    DEFAULT_PRIVILEGES;

    /** The kind in plain words, such as {@code event trigger}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
