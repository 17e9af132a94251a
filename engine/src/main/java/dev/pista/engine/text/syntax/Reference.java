package dev.pista.engine.text.syntax;

/** A name in a text, and what sort of thing it stands for. */
public record Reference(Role role, QualifiedName name, Node node) {
    public enum Role {
        /** A table, view or sequence; never a query that {@code WITH} defines. */
        RELATION,
        ROUTINE,
        /** A type whose name is no keyword. */
        TYPE,
        COLLATION,
        OPERATOR,
        /** A column, or else a parameter, a variable, a whole row or a word of syntax that is not known. */
        COLUMN
    }
}
