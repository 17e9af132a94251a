package dev.pista.engine.database.catalog;

import java.sql.SQLException;

/** A query and what to do with each of its rows. */
record Query(String sql, Handler handler) {
    interface Handler {
        void accept(Row row) throws SQLException;
    }

    interface Reader<T> {
        T read(Row row) throws SQLException;
    }

    /** SQL that prints a stored expression: null if there is none, and empty if its relation is gone. */
    static String expression(String tree, String relation, boolean pretty) {
        return "CASE WHEN " + tree + " IS NOT NULL THEN coalesce(pg_get_expr(" + tree + ", " + relation + ", " + pretty
                + "), '') END";
    }

    static String expression(String tree, String relation) {
        return expression(tree, relation, false);
    }

    /** SQL that prints an array of type oids. */
    static String types(String oids) {
        return "ARRAY(SELECT format_type(type, NULL) FROM unnest(" + oids
                + ") WITH ORDINALITY AS listed(type, place) ORDER BY place)";
    }
}
