package dev.pista.engine.text.grammar;

import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.IntStream;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/** The tokens whose end a regular expression cannot find, and a short cut for the commonest ones. */
public abstract class LexerBase extends Lexer {
    private static final String OPERATOR_CHARS = "+-*/<>=~!@#%^&|`?";
    private static final String SQL_OPERATOR_CHARS = "+-*/<>=";
    private static final int LONGEST_OPERATOR = 64;

    protected LexerBase(CharStream input) {
        super(input);
    }

    /** Most tokens are plain words, plain constants and punctuation, which take half the time without the automaton. */
    @Override
    public Token nextToken() {
        int first = _input.LA(1);
        while (first == ' ' || first == '\n') {
            _input.consume();
            first = _input.LA(1);
        }
        int type = switch (first) {
            case '(' -> SqlLexer.OPEN;
            case ')' -> SqlLexer.CLOSE;
            case ',' -> SqlLexer.COMMA;
            case '[' -> SqlLexer.OPEN_BRACKET;
            case ']' -> SqlLexer.CLOSE_BRACKET;
            case ';' -> SqlLexer.SEMICOLON;
            case '.' -> SqlLexer.DOT;
            case '=' -> SqlLexer.OPERATOR_SIGN;
            case ':' -> SqlLexer.DOUBLE_COLON;
            case '\'' -> SqlLexer.STRING;
            default -> isDigit(first) ? SqlLexer.NUMBER : SqlLexer.WORD;
        };
        int length = switch (type) {
            case SqlLexer.WORD -> plainWordLength();
            case SqlLexer.STRING -> plainStringLength();
            case SqlLexer.NUMBER -> plainNumberLength();
            case SqlLexer.DOUBLE_COLON -> _input.LA(2) == ':' ? 2 : 0;
            case SqlLexer.DOT -> isDigit(_input.LA(2)) ? 0 : 1;
            case SqlLexer.OPERATOR_SIGN -> _input.LA(2) == ' ' ? 1 : 0;
            default -> 1;
        };
        if (length == 0) {
            return nextTokenByGrammar();
        }
        int start = _input.index();
        _input.seek(start + length);
        return new CommonToken(_tokenFactorySourcePair, type, Token.DEFAULT_CHANNEL, start, start + length - 1);
    }

    Token nextTokenByGrammar() {
        return super.nextToken();
    }

    /** Zero unless an ASCII word comes next, and is not the prefix of a string or a quoted name. */
    private int plainWordLength() {
        int length = 0;
        int next = _input.LA(1);
        while ((next >= 'a' && next <= 'z')
                || (next >= 'A' && next <= 'Z')
                || next == '_'
                || (length > 0 && isDigit(next))) {
            length++;
            next = _input.LA(length + 1);
        }
        return next == '\'' || next == '&' || next == '$' || next > 127 ? 0 : length;
    }

    /** Zero unless the string ends at its next quote. */
    private int plainStringLength() {
        int length = 2;
        while (_input.LA(length) != '\'' && _input.LA(length) != IntStream.EOF) {
            length++;
        }
        return _input.LA(length) == '\'' && endsConstant(length) ? length : 0;
    }

    private int plainNumberLength() {
        int length = 1;
        while (isDigit(_input.LA(length + 1))) {
            length++;
        }
        return endsConstant(length) ? length : 0;
    }

    /** Whether what follows a constant of this length rules out a continuation. */
    private boolean endsConstant(int length) {
        int next = _input.LA(length + 1);
        return next == ' '
                ? _input.LA(length + 2) >= 'A'
                : next == ',' || next == ')' || next == ']' || next == ':' || next == ';' || next == IntStream.EOF;
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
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
