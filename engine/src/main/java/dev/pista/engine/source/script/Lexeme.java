package dev.pista.engine.source.script;

import dev.pista.engine.text.grammar.SqlParser;
import org.antlr.v4.runtime.CommonToken;

/** A token of a {@link Chunk}, in the form that the generated parser takes. Its indexes are into the chunk's text. */
public final class Lexeme extends CommonToken {
    private final int lexerType;

    public Lexeme(int lexerType, int start, int end) {
        super(lexerType);
        this.lexerType = lexerType;
        this.start = start;
        this.stop = end - 1;
    }

    /** What the lexer called it. The parser's type also tells keywords apart. */
    public int lexerType() {
        return lexerType;
    }

    public int start() {
        return start;
    }

    public int end() {
        return stop + 1;
    }

    /** Whether this is the given lower-case keyword. */
    public boolean is(String keyword) {
        return lexerType == SqlParser.WORD && text.equals(keyword);
    }

    /** In lower case if it is an unquoted word, and otherwise empty. */
    public String word() {
        return lexerType == SqlParser.WORD ? text : "";
    }
}
