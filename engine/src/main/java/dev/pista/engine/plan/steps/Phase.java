package dev.pista.engine.plan.steps;

/**
 * Breaks ties between steps that are free to run, so that a plan reads well and is always the same. Steps go by section,
 * then by the name of their table or object, then by phase.
 */
enum Phase {
    RENAME_SCHEMA(0),
    SCHEMA(1),
    RENAME(2),
    DROP_EVENT_TRIGGER(3),
    EXTENSION(4),
    DROP_FOREIGN_KEY(5),
    DROP_VIEW(6),
    TYPE(7),
    SEQUENCE(8),
    ROUTINE(9),
    TABLE(10),
    DROP_MEMBER(10),
    ADD_COLUMN(10),
    ALTER_COLUMN(10),
    /** After {@code SET NOT NULL}, which a check can spare its scan. */
    DROP_CONSTRAINT(10),
    DROP_NOT_NULL(10),
    CHECK(10),
    INDEX(10),
    KEY(10),
    TABLE_SETTING(10),
    MEMBER(10),
    TABLE_ANNOTATION(10),
    DROP_COLUMN(10),
    PARTITIONED_INDEX(11),
    SEQUENCE_OWNER(12),
    LOGGING(13),
    DROP(14),
    FOREIGN_KEY(15),
    VIEW(16),
    VIEW_MEMBER(16),
    PUBLICATION(17),
    /** Last, so that the plan's own statements neither fire event triggers nor meet new default privileges. */
    LAST(18);

    private final int section;

    Phase(int section) {
        this.section = section;
    }

    int section() {
        return section;
    }
}
