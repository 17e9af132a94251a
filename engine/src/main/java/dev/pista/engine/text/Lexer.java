package dev.pista.engine.text;

import dev.pista.engine.text.grammar.SqlParser;
import java.util.function.IntPredicate;

/**
 * Finds PostgreSQL's tokens, whose types are those of {@link SqlParser}. It never fails: what the server would not read
 * becomes an {@code UNCLOSED_*} or {@code UNEXPECTED} token. Keywords are plain words, and indexes count chars, as strings
 * and editors do.
 */
public final class Lexer {
    private static final String OPERATOR_CHARS = "+-*/<>=~!@#%^&|`?";
    private static final String STANDARD_OPERATOR_CHARS = "+-*/<>=";
    private static final int LONGEST_OPERATOR = 64;

    private final String text;
    private final int length;

    /** The text and then a NUL. That continues no token, so most loops need not look out for the end. */
    private final char[] chars;

    private int start;
    private int end;

    public Lexer(String text) {
        this.text = text;
        length = text.length();
        chars = new char[length + 1];
        text.getChars(0, length, chars, 0);
    }

    /** Where the last token starts. */
    public int start() {
        return start;
    }

    /** Just past the last token. */
    public int end() {
        return end;
    }

    /** The name that the last token stands for, if it is a {@code WORD}. */
    public String word() {
        return WordCache.name(chars, start, end);
    }

    /** Makes the next token the first one at or after an index. */
    public void seek(int index) {
        end = index;
    }

    /** Moves to the next token, which may be a comment, and returns its type, or {@code EOF}. */
    public int next() {
        start = end;
        while (chars[start] == ' ' || (chars[start] >= '\t' && chars[start] <= '\r')) {
            start++;
        }
        if (start == length) {
            return until(length, SqlParser.EOF);
        }
        char first = chars[start];
        char second = chars[start + 1];
        end = start + 1;
        if (startsName(first)) {
            return second == '\'' || second == '&' ? afterPrefix(first) : plainWord();
        }
        return switch (first) {
            case '(' -> SqlParser.OPEN;
            case ')' -> SqlParser.CLOSE;
            case '[' -> SqlParser.OPEN_BRACKET;
            case ']' -> SqlParser.CLOSE_BRACKET;
            case ',' -> SqlParser.COMMA;
            case ';' -> SqlParser.SEMICOLON;
            case '.' -> isDigit(second) ? number() : SqlParser.DOT;
            case ':' ->
                second == ':'
                        ? until(end + 1, SqlParser.DOUBLE_COLON)
                        : until(second == '=' ? end + 1 : end, SqlParser.PUNCTUATION);
            case '\'' -> string(start, false, SqlParser.STRING);
            case '"' -> quoted(afterQuoted(start, false), SqlParser.QUOTED_NAME, SqlParser.UNCLOSED_NAME);
            case '$' -> afterDollar();
            case '-' -> second == '-' ? until(lineEnd(start), SqlParser.LINE_COMMENT) : operator();
            case '/' -> second == '*' ? blockComment() : operator();
            default -> isDigit(first) ? number() : isOperatorChar(first) ? operator() : SqlParser.UNEXPECTED;
        };
    }

    private int until(int index, int type) {
        end = index;
        return type;
    }

    private int plainWord() {
        int at = end;
        while ((chars[at] >= 'a' && chars[at] <= 'z')
                || startsName(chars[at])
                || isDigit(chars[at])
                || chars[at] == '$') {
            at++;
        }
        return until(at, SqlParser.WORD);
    }

    /** A letter that may say what kind of string or name follows it. */
    private int afterPrefix(char letter) {
        if (chars[end] == '\'') {
            return switch (letter) {
                case 'n', 'N' -> string(end, false, SqlParser.STRING);
                case 'e', 'E' -> string(end, true, SqlParser.ESCAPE_STRING);
                case 'b', 'B', 'x', 'X' ->
                    quoted(afterQuoted(end, false), SqlParser.BIT_STRING, SqlParser.UNCLOSED_STRING);
                default -> SqlParser.WORD;
            };
        }
        int quote = end + 1;
        if ((letter != 'u' && letter != 'U') || (chars[quote] != '\'' && chars[quote] != '"')) {
            return SqlParser.WORD;
        }
        int type = chars[quote] == '\''
                ? string(quote, false, SqlParser.UNICODE_STRING)
                : quoted(afterQuoted(quote, false), SqlParser.UNICODE_NAME, SqlParser.UNCLOSED_NAME);
        int clause = afterBlanks(end);
        if (text.regionMatches(true, clause, "uescape", 0, 7)) {
            int escape = afterBlanks(clause + 7);
            if (chars[escape] == '\'' && chars[escape + 1] != '\'' && text.startsWith("'", escape + 2)) {
                end = escape + 3;
            }
        }
        return type;
    }

    /** Two strings with a line break between them are one, whatever {@code --} comments stand there too. */
    private int string(int quote, boolean backslashes, int type) {
        int after = afterQuoted(quote, backslashes);
        for (int more = continuation(after); more >= 0; more = continuation(after)) {
            after = afterQuoted(more, backslashes);
        }
        return quoted(after, type, SqlParser.UNCLOSED_STRING);
    }

    private int quoted(int after, int type, int unclosed) {
        return after < 0 ? until(length, unclosed) : until(after, type);
    }

    /** Just past the quote that closes the one at an index; -1 if the text ends first. */
    private int afterQuoted(int open, boolean backslashes) {
        char quote = chars[open];
        int at = open + 1;
        while (at < length) {
            if (chars[at] == quote && chars[at + 1] != quote) {
                return at + 1;
            }
            at += chars[at] == quote || (backslashes && chars[at] == '\\') ? 2 : 1;
        }
        return -1;
    }

    /** The quote that carries on the string that ends at an index; -1 if there is none. */
    private int continuation(int after) {
        boolean newLine = false;
        int at = after;
        while (at >= 0) {
            char next = chars[at];
            if (next == '-' && chars[at + 1] == '-') {
                at = lineEnd(at);
            } else if (isBlank(next)) {
                newLine |= next == '\n' || next == '\r';
                at++;
            } else {
                return newLine && next == '\'' ? at : -1;
            }
        }
        return -1;
    }

    /** A parameter, or a string that runs to the repeat of its opening tag. */
    private int afterDollar() {
        int at = end;
        boolean parameter = isDigit(chars[at]);
        while (isDigit(chars[at]) || (!parameter && startsName(chars[at]))) {
            at++;
        }
        if (parameter) {
            return until(at, SqlParser.PARAMETER);
        } else if (chars[at] != '$') {
            return SqlParser.UNEXPECTED;
        }
        String tag = text.substring(start, at + 1);
        int close = text.indexOf(tag, at + 1);
        return quoted(close < 0 ? -1 : close + tag.length(), SqlParser.DOLLAR_STRING, SqlParser.UNCLOSED_STRING);
    }

    private int number() {
        int radix = chars[start] != '0'
                ? 10
                : switch (chars[end]) {
                    case 'x', 'X' -> 16;
                    case 'o', 'O' -> 8;
                    case 'b', 'B' -> 2;
                    default -> 10;
                };
        if (radix != 10) {
            int after = afterDigits(end + 1, digit -> digit < 128 && Character.digit(digit, radix) >= 0);
            return until(after > end + 1 ? after : end, SqlParser.NUMBER);
        }
        int at = afterDecimal(start);
        if (chars[at] == '.') {
            at = afterDecimal(at + 1);
        }
        if (chars[at] == 'e' || chars[at] == 'E') {
            int exponent = chars[at + 1] == '+' || chars[at + 1] == '-' ? at + 2 : at + 1;
            at = isDigit(chars[exponent]) ? afterDecimal(exponent) : at;
        }
        return until(at, SqlParser.NUMBER);
    }

    private int afterDecimal(int from) {
        return isDigit(chars[from]) ? afterDigits(from, Lexer::isDigit) : from;
    }

    /** Each digit may have an underscore ahead of it. */
    private int afterDigits(int from, IntPredicate isDigit) {
        int at = from;
        while (isDigit.test(chars[at]) || (chars[at] == '_' && isDigit.test(chars[at + 1]))) {
            at++;
        }
        return at;
    }

    /** Block comments nest. */
    private int blockComment() {
        int depth = 0;
        int at = start;
        while (at < length) {
            int step = chars[at] == '/' && chars[at + 1] == '*' ? 1 : chars[at] == '*' && chars[at + 1] == '/' ? -1 : 0;
            depth += step;
            at += step == 0 ? 1 : 2;
            if (depth == 0) {
                return until(at, SqlParser.BLOCK_COMMENT);
            }
        }
        return until(length, SqlParser.UNCLOSED_COMMENT);
    }

    /** An operator stops at a comment, and ends in a sign only if it has a character that standard SQL lacks. */
    private int operator() {
        boolean standard = STANDARD_OPERATOR_CHARS.indexOf(chars[start]) >= 0;
        while (end - start <= LONGEST_OPERATOR
                && isOperatorChar(chars[end])
                && !text.startsWith("--", end)
                && !text.startsWith("/*", end)) {
            standard &= STANDARD_OPERATOR_CHARS.indexOf(chars[end++]) >= 0;
        }
        while (standard && end - start > 1 && (chars[end - 1] == '+' || chars[end - 1] == '-')) {
            end--;
        }
        return SqlParser.OPERATOR_SIGN;
    }

    private int lineEnd(int from) {
        int at = from;
        while (at < length && chars[at] != '\n' && chars[at] != '\r') {
            at++;
        }
        return at;
    }

    private int afterBlanks(int from) {
        int at = from;
        while (isBlank(chars[at])) {
            at++;
        }
        return at;
    }

    private static boolean isBlank(char next) {
        return next == ' ' || next == '\t' || next == '\n' || next == '\r';
    }

    private static boolean startsName(char next) {
        return (next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z') || next == '_' || next > 127;
    }

    private static boolean isDigit(int next) {
        return next >= '0' && next <= '9';
    }

    private static boolean isOperatorChar(char next) {
        return OPERATOR_CHARS.indexOf(next) >= 0;
    }
}
