package dev.pista.engine.diff.spelling;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Keywords;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a text. Brackets are nested and the names of objects are resolved, always to their declared names, so that
 * two spellings of one object are equal. Everything else is still a token.
 */
sealed interface Part {
    /** A keyword, or a name that only the server can place: a column, an alias, a built-in function. */
    record Word(String value, boolean quoted) implements Part {
        static Word keyword(String value) {
            return new Word(value, false);
        }

        static Word name(String value) {
            return new Word(value, true);
        }
    }

    /** An operator or punctuation. */
    record Symbol(String value) implements Part {}

    /** A string constant. */
    record Text(String value) implements Part {}

    /** SQL that stands as it is: a number, a bit string, a {@code $1}, or something that a probe adds. */
    record Verbatim(String sql) implements Part {}

    record Group(Bracket bracket, List<Part> parts) implements Part {
        static Group round(List<Part> parts) {
            return new Group(Bracket.ROUND, parts);
        }
    }

    /** A cast of the part before it, however it was written. */
    record Cast(TypeRef type) implements Part {}

    record Collate(Name collation) implements Part {}

    /** A call of a routine that the schema holds. */
    record Call(Name routine, boolean qualified, boolean inFrom, List<Part> arguments) implements Part {}

    /** A {@code regclass} constant that names an object of the schema, such as the argument of {@code nextval}. */
    record ObjectConstant(ObjectId id) implements Part {}

    /**
     * What a query reads or writes.
     *
     * @param name as written, unless it is {@code known}
     * @param known whether the schema holds it. A name that is not {@code qualified} may still mean a {@code WITH} query
     */
    record Relation(
            Name name,
            boolean known,
            boolean qualified,
            boolean only,
            @Nullable String alias) implements Part {
        /** What its columns are qualified with. */
        String label() {
            return alias != null ? alias : name.name();
        }
    }

    enum Bracket {
        ROUND("(", ")"),
        SQUARE("[", "]"),
        CASE("case", "end");

        private final String open;
        private final String close;

        Bracket(String open, String close) {
            this.open = open;
            this.close = close;
        }

        String open() {
            return open;
        }

        String close() {
            return close;
        }

        String around(String inside) {
            return open + " " + inside + " " + close;
        }
    }

    /** Whether this is the given lower-case keyword, or the given symbol. */
    default boolean is(String wordOrSymbol) {
        return wordOrSymbol.equals(keyword());
    }

    /** The unquoted word or the symbol; empty for any other part. */
    default String keyword() {
        if (this instanceof Word word) {
            return word.quoted() ? "" : word.value();
        }
        return this instanceof Symbol symbol ? symbol.value() : "";
    }

    /** Whether this is a word that could name a column. */
    default boolean isName() {
        return this instanceof Word word && (word.quoted() || !Keywords.isReserved(word.value()));
    }

    default boolean isRound() {
        return this instanceof Group group && group.bracket() == Bracket.ROUND;
    }

    /** What a group or call holds. */
    default List<Part> inside() {
        if (this instanceof Group group) {
            return group.parts();
        }
        return this instanceof Call call ? call.arguments() : List.of();
    }
}
