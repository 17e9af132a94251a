package dev.pista.engine.text;

import dev.pista.engine.text.grammar.SqlLexer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CodePointBuffer;
import org.antlr.v4.runtime.CodePointCharStream;

/** Reads SQL as tokens. */
public final class Tokens {
    private Tokens() {}

    /** The tokens of the text, without its comments. */
    public static List<Token> of(String sql) {
        SqlLexer lexer = lexer(sql);
        List<Token> tokens = new ArrayList<>();
        for (var next = lexer.nextToken(); next.getType() != SqlLexer.EOF; next = lexer.nextToken()) {
            if (next.getType() != SqlLexer.LINE_COMMENT && next.getType() != SqlLexer.BLOCK_COMMENT) {
                tokens.add(token(next.getType(), sql, next.getStartIndex(), next.getStopIndex() + 1));
            }
        }
        return tokens;
    }

    /** The keywords and names in the text, in order, whatever they stand for. */
    public static Set<String> words(String sql) {
        Set<String> words = new LinkedHashSet<>();
        of(sql).stream().filter(Token::isName).forEach(token -> words.add(token.value()));
        return words;
    }

    /** A lexer whose indexes count chars, as strings and editors do, rather than code points. */
    public static SqlLexer lexer(String sql) {
        return new SqlLexer(
                CodePointCharStream.fromBuffer(CodePointBuffer.withChars(CharBuffer.wrap(sql.toCharArray()))));
    }

    /** The meaning of what the lexer found between two indexes. */
    public static Token token(int lexerType, String sql, int start, int end) {
        if (lexerType == SqlLexer.WORD) {
            return new Token(Token.Type.WORD, WordCache.name(sql, start, end), start, end);
        }
        String text = sql.substring(start, end);
        try {
            return switch (lexerType) {
                case SqlLexer.QUOTED_NAME, SqlLexer.UNICODE_NAME ->
                    new Token(
                            Token.Type.QUOTED_NAME,
                            Quoting.truncate(Unquoting.of(text), Quoting.MAX_NAME_BYTES),
                            start,
                            end);
                case SqlLexer.STRING, SqlLexer.ESCAPE_STRING, SqlLexer.UNICODE_STRING, SqlLexer.DOLLAR_STRING ->
                    new Token(Token.Type.STRING, Unquoting.of(text), start, end);
                case SqlLexer.BIT_STRING -> new Token(Token.Type.BIT_STRING, text, start, end);
                case SqlLexer.NUMBER -> new Token(Token.Type.NUMBER, text, start, end);
                case SqlLexer.PARAMETER -> new Token(Token.Type.PARAMETER, text, start, end);
                case SqlLexer.UNCLOSED_COMMENT, SqlLexer.UNCLOSED_STRING, SqlLexer.UNCLOSED_NAME, SqlLexer.UNEXPECTED ->
                    new Token(Token.Type.INVALID, text, start, end);
                default -> new Token(Token.Type.SYMBOL, text, start, end);
            };
        } catch (IllegalArgumentException badEscape) {
            return new Token(Token.Type.INVALID, text, start, end);
        }
    }

    /** Whether the tokens from an index on are one pair of parentheses with what it holds. */
    public static boolean isEnclosed(List<Token> tokens, int from) {
        int depth = 0;
        for (int i = from; i < tokens.size(); i++) {
            depth += tokens.get(i).is("(") ? 1 : tokens.get(i).is(")") ? -1 : 0;
            if (depth == 0) {
                return i > from && i == tokens.size() - 1;
            }
        }
        return false;
    }

    /** The runs of tokens between the separators that stand outside all brackets. */
    public static List<List<Token>> split(List<Token> tokens, String separator) {
        List<List<Token>> items = new ArrayList<>();
        int start = 0;
        while (start < tokens.size()) {
            int end = find(tokens, separator, start);
            items.add(tokens.subList(start, end));
            start = end + 1;
        }
        return items;
    }

    /** Where a keyword or symbol next stands outside the brackets that open after {@code from}; else the size. */
    public static int find(List<Token> tokens, String wanted, int from) {
        int depth = 0;
        for (int i = from; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (depth == 0 && token.is(wanted)) {
                return i;
            }
            if (token.is("(") || token.is("[")) {
                depth++;
            } else if (token.is(")") || token.is("]")) {
                depth--;
            }
        }
        return tokens.size();
    }

    /** What the first parentheses at or after an index hold. */
    public static List<Token> enclosed(List<Token> tokens, int from) {
        int open = find(tokens, "(", from);
        return tokens.subList(open + 1, find(tokens, ")", open + 1));
    }

    /** The tokens without the parentheses around all of them. */
    public static List<Token> unwrapped(List<Token> tokens) {
        List<Token> inside = tokens;
        while (isEnclosed(inside, 0) && inside.get(0).is("(")) {
            inside = inside.subList(1, inside.size() - 1);
        }
        return inside;
    }
}
