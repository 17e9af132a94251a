package dev.pista.engine.text;

/**
 * One token of SQL.
 *
 * @param value what it means: a word folded to lower case, a name or string without its quotes and escapes (names
 *     are cut to 63 bytes), anything else as written
 * @param start its first char in the text
 * @param end just past its last char
 */
public record Token(Type type, String value, int start, int end) {
    public enum Type {
        /** A keyword or an unquoted name. */
        WORD,
        QUOTED_NAME,
        STRING,
        BIT_STRING,
        NUMBER,
        /** {@code $1} */
        PARAMETER,
        /** An operator or punctuation; {@code ::} is one symbol. */
        SYMBOL,
        /** What PostgreSQL would not read, such as an unclosed string. */
        INVALID
    }

    public boolean isName() {
        return type == Type.WORD || type == Type.QUOTED_NAME;
    }

    /** The unquoted word or the symbol; empty for any other token. */
    public String keyword() {
        return type == Type.WORD || type == Type.SYMBOL ? value : "";
    }

    /** Whether this is the given lower-case keyword, or the given symbol. */
    public boolean is(String wordOrSymbol) {
        return (type == Type.WORD || type == Type.SYMBOL) && value.equals(wordOrSymbol);
    }
}
