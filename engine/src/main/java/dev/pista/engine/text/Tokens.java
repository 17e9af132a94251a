package dev.pista.engine.text;

import dev.pista.engine.text.grammar.SqlParser;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads SQL as tokens. */
public final class Tokens {
    private Tokens() {}

    /** The tokens of the text, without its comments. */
    public static List<Token> of(String sql) {
        Lexer lexer = new Lexer(sql);
        List<Token> tokens = new ArrayList<>();
        for (int type = lexer.next(); type != SqlParser.EOF; type = lexer.next()) {
            if (type == SqlParser.WORD) {
                tokens.add(new Token(Token.Type.WORD, lexer.word(), lexer.start(), lexer.end()));
            } else if (type != SqlParser.LINE_COMMENT && type != SqlParser.BLOCK_COMMENT) {
                tokens.add(token(type, sql, lexer.start(), lexer.end()));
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

    /** The meaning of what the lexer found between two indexes. */
    public static Token token(int lexerType, String sql, int start, int end) {
        String punctuation = punctuation(lexerType);
        if (punctuation != null) {
            return new Token(Token.Type.SYMBOL, punctuation, start, end);
        }
        String text = sql.substring(start, end);
        try {
            return switch (lexerType) {
                case SqlParser.WORD ->
                    new Token(Token.Type.WORD, WordCache.name(text.toCharArray(), 0, text.length()), start, end);
                case SqlParser.QUOTED_NAME, SqlParser.UNICODE_NAME ->
                    new Token(
                            Token.Type.QUOTED_NAME,
                            Quoting.truncate(Unquoting.of(text), Quoting.MAX_NAME_BYTES),
                            start,
                            end);
                case SqlParser.STRING, SqlParser.ESCAPE_STRING, SqlParser.UNICODE_STRING, SqlParser.DOLLAR_STRING ->
                    new Token(Token.Type.STRING, Unquoting.of(text), start, end);
                case SqlParser.BIT_STRING -> new Token(Token.Type.BIT_STRING, text, start, end);
                case SqlParser.NUMBER -> new Token(Token.Type.NUMBER, text, start, end);
                case SqlParser.PARAMETER -> new Token(Token.Type.PARAMETER, text, start, end);
                case SqlParser.UNCLOSED_COMMENT,
                        SqlParser.UNCLOSED_STRING,
                        SqlParser.UNCLOSED_NAME,
                        SqlParser.UNEXPECTED -> new Token(Token.Type.INVALID, text, start, end);
                default -> new Token(Token.Type.SYMBOL, text, start, end);
            };
        } catch (IllegalArgumentException badEscape) {
            return new Token(Token.Type.INVALID, text, start, end);
        }
    }

    /** Most tokens that are no words are these, and need no string of their own. */
    private static @Nullable String punctuation(int lexerType) {
        return switch (lexerType) {
            case SqlParser.OPEN -> "(";
            case SqlParser.CLOSE -> ")";
            case SqlParser.OPEN_BRACKET -> "[";
            case SqlParser.CLOSE_BRACKET -> "]";
            case SqlParser.COMMA -> ",";
            case SqlParser.DOT -> ".";
            case SqlParser.DOUBLE_COLON -> "::";
            default -> null;
        };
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
