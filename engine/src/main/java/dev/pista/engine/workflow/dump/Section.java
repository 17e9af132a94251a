package dev.pista.engine.workflow.dump;

import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import java.util.Locale;

/** The parts of a dump, in their order. */
enum Section {
    SCHEMAS,
    EXTENSIONS,
    WRAPPERS,
    SERVERS,
    COLLATIONS,
    TEXT_SEARCH,
    ENUMS,
    DOMAINS,
    COMPOSITE_TYPES,
    RANGE_TYPES,
    SEQUENCES,
    ROUTINES,
    AGGREGATES,
    OPERATORS,
    CASTS,
    TABLES,
    /** What follows the tables without a heading of its own. */
    ADDITIONS,
    VIEWS,
    STANDARD_ROUTINES,
    PUBLICATIONS,
    EVENT_TRIGGERS,
    /** Last, since they would apply to what follows them. */
    DEFAULT_PRIVILEGES;

    static Section of(SchemaObject object) {
        return switch (object.id().kind()) {
            case SCHEMA -> SCHEMAS;
            case EXTENSION -> EXTENSIONS;
            case FOREIGN_DATA_WRAPPER -> WRAPPERS;
            case SERVER -> SERVERS;
            case COLLATION -> COLLATIONS;
            case TEXT_SEARCH_PARSER, TEXT_SEARCH_TEMPLATE, TEXT_SEARCH_DICTIONARY, TEXT_SEARCH_CONFIGURATION ->
                TEXT_SEARCH;
            case TYPE -> ofType(object);
            case SEQUENCE -> SEQUENCES;
            case ROUTINE -> object instanceof Routine routine ? ofRoutine(routine) : AGGREGATES;
            case OPERATOR, OPERATOR_FAMILY, OPERATOR_CLASS -> OPERATORS;
            case CAST -> CASTS;
            case TABLE -> TABLES;
            case VIEW -> VIEWS;
            case PUBLICATION -> PUBLICATIONS;
            case EVENT_TRIGGER -> EVENT_TRIGGERS;
            case DEFAULT_PRIVILEGES -> DEFAULT_PRIVILEGES;
            case DOMAIN_CONSTRAINT, COLUMN, DEFAULT, CONSTRAINT, INDEX, STATISTICS, TRIGGER, RULE, POLICY -> ADDITIONS;
        };
    }

    private static Section ofType(SchemaObject type) {
        if (type instanceof EnumType) {
            return ENUMS;
        }
        if (type instanceof Domain) {
            return DOMAINS;
        }
        return type instanceof CompositeType ? COMPOSITE_TYPES : RANGE_TYPES;
    }

    private static Section ofRoutine(Routine routine) {
        return routine.body() instanceof Routine.Standard ? STANDARD_ROUTINES : ROUTINES;
    }

    /**
     * Where dependencies leave a choice, the lowest rank goes first. Routines and casts come early because the server
     * does not record all that uses them, and materialized views may run any of them.
     */
    Section loadRank() {
        return switch (this) {
            case ROUTINES, STANDARD_ROUTINES, AGGREGATES, OPERATORS, CASTS -> ROUTINES;
            case ENUMS, DOMAINS, COMPOSITE_TYPES, RANGE_TYPES, SEQUENCES, TABLES, VIEWS -> TABLES;
            default -> this;
        };
    }

    String folder() {
        return switch (this) {
            case ENUMS, DOMAINS, COMPOSITE_TYPES, RANGE_TYPES -> "types";
            case STANDARD_ROUTINES, AGGREGATES -> "routines";
            default -> name().toLowerCase(Locale.ROOT);
        };
    }
}
