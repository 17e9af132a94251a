package dev.pista.engine.plan.random;

import java.util.List;

/** A table or view, as its users see it. Its first column is the number {@code id}. */
record Relation(String key, String name, List<Column> columns) {
    /**
     * A column, under its name in this schema.
     *
     * @param distinct whether no two rows have the same value
     */
    record Column(String key, String name, Sort sort, Origin origin, boolean distinct) {}

    enum Origin {
        PLAIN,
        STORED,
        VIRTUAL
    }

    Column id() {
        return columns.get(0);
    }

    /** Any column, though seldom the id. */
    Column column(Choices choices, String key) {
        return columns.size() == 1 || !choices.has(key + " is no id", 0.85)
                ? id()
                : choices.among(key, columns.subList(1, columns.size()), Column::key);
    }

    /** The same without the columns that are more computed than this. */
    Relation upTo(Origin origin) {
        return new Relation(
                key,
                name,
                columns.stream()
                        .filter(column -> column.origin().compareTo(origin) <= 0)
                        .toList());
    }
}
