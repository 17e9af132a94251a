package dev.pista.engine.diff.spelling;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.TypeRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression in canonical form, with what {@link Terms} needs to know in order to drop a cast. */
sealed interface Term {
    /** Equal only for expressions that mean the same. */
    String text();

    /** Null where it is unknown. */
    default @Nullable TypeRef type() {
        return null;
    }

    record Plain(@Override String text, @Override @Nullable TypeRef type) implements Term {}

    /** A string or a number, with the type that it is cast to, if any. */
    record Constant(String sql, @Override @Nullable TypeRef type) implements Term {
        boolean isString() {
            return sql.endsWith("'");
        }

        @Override
        public String text() {
            return type == null ? sql : "{" + sql + "::" + type + "}";
        }
    }

    /** A {@code varchar} cast to {@code text}, as the server prints it wherever an operator or function takes one. */
    record Widened(Term value) implements Term {
        @Override
        public String text() {
            return "{" + value.text() + "::text}";
        }

        @Override
        public TypeRef type() {
            return TypeRef.TEXT;
        }
    }

    record Array(List<Term> items) implements Term {
        @Override
        public String text() {
            return items.stream().map(Term::text).collect(joining(",", "array[", "]"));
        }
    }

    /** A chain of {@code AND} or of {@code OR}. */
    record Junction(String operator, List<Term> items) implements Term {
        @Override
        public String text() {
            return items.stream().map(Term::text).collect(joining(" " + operator + " ", "{", "}"));
        }
    }
}
