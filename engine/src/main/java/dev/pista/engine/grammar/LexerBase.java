package dev.pista.engine.grammar;

import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.IntStream;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.misc.Interval;

/** The tokens whose end a regular expression cannot find. */
public abstract class LexerBase extends Lexer {
    private static final String OPERATOR_CHARS = "+-*/<>=~!@#%^&|`?";
    private static final String SQL_OPERATOR_CHARS = "+-*/<>=";
    private static final int LONGEST_OPERATOR = 64;

    protected LexerBase(CharStream input) {
        super(input);
    }

    /** Reads to the end of a block comment, which may nest. False if the text ends first. */
    protected boolean finishComment() {
        int depth = 1;
        while (depth > 0 && _input.LA(1) != IntStream.EOF) {
            int step = comesNext("/*", 0) ? 1 : comesNext("*/", 0) ? -1 : 0;
            depth += step;
            advance(step == 0 ? 1 : 2);
        }
        return depth == 0;
    }

    /** Reads to the repeat of the opening tag. False if the text ends first. */
    protected boolean finishDollarString() {
        String tag = _input.getText(Interval.of(_tokenStartCharIndex, _input.index() - 1));
        while (_input.LA(1) != IntStream.EOF) {
            if (comesNext(tag, 0)) {
                advance(tag.length());
                return true;
            }
            advance(1);
        }
        return false;
    }

    /** An operator stops at a comment, and ends in a sign only if it has a character that standard SQL lacks. */
    protected void finishOperator() {
        boolean standard = SQL_OPERATOR_CHARS.indexOf(_input.LA(-1)) >= 0;
        int more = 0;
        while (more < LONGEST_OPERATOR
                && OPERATOR_CHARS.indexOf(_input.LA(more + 1)) >= 0
                && !comesNext("--", more)
                && !comesNext("/*", more)) {
            more++;
            standard &= SQL_OPERATOR_CHARS.indexOf(_input.LA(more)) >= 0;
        }
        while (standard && more > 0 && (_input.LA(more) == '+' || _input.LA(more) == '-')) {
            more--;
        }
        advance(more);
    }

    private boolean comesNext(String text, int skipped) {
        for (int i = 0; i < text.length(); i++) {
            if (_input.LA(skipped + i + 1) != text.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private void advance(int chars) {
        for (int i = 0; i < chars; i++) {
            getInterpreter().consume(_input);
        }
    }
}
