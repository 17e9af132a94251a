package dev.pista.engine.source.read;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.source.script.Lines;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.EnclosedContext;
import dev.pista.engine.text.grammar.SqlParser.NamesContext;
import dev.pista.engine.text.grammar.SqlParser.SignedNumberContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** The text of the statement that is being read: its names, strings and expressions, and where they stand. */
final class Source {
    private final Chunk chunk;
    private final Lines lines;
    private final String lineEnd;

    Source(Chunk chunk, String lineEnd) {
        this.chunk = chunk;
        lines = new Lines(chunk.text());
        this.lineEnd = lineEnd;
    }

    /** A part of the statement as it would be in a file with LF line ends. */
    String withLineFeeds(String part) {
        return lineEnd.equals("\n") ? part : part.replace(lineEnd, "\n");
    }

    String lineEnd() {
        return lineEnd;
    }

    Chunk chunk() {
        return chunk;
    }

    static int from(ParserRuleContext node) {
        return node.getStart().getTokenIndex();
    }

    /** Just past the node's last token. */
    static int to(ParserRuleContext node) {
        return node.getStop().getTokenIndex() + 1;
    }

    /** The token type of the node's first token. */
    static int first(ParserRuleContext node) {
        return node.getStart().getType();
    }

    static int last(ParserRuleContext node) {
        return node.getStop().getType();
    }

    Span span(int start, int end) {
        return lines.span(start, end);
    }

    Span span(Lexeme lexeme) {
        return span(lexeme.start(), lexeme.end());
    }

    Span span(ParserRuleContext node) {
        return span(node.getStart().getStartIndex(), node.getStop().getStopIndex() + 1);
    }

    Span whole() {
        return span(chunk.code().get(0).start(), chunk.codeEnd());
    }

    Mistake mistake(ParserRuleContext node, String message) {
        return new Mistake(message, span(node));
    }

    Token token(int index) {
        Lexeme lexeme = chunk.code().get(index);
        if (lexeme.lexerType() == SqlParser.WORD) {
            return new Token(Token.Type.WORD, lexeme.word(), lexeme.start(), lexeme.end());
        }
        String text = withLineFeeds(chunk.textOf(lexeme));
        Token token = Tokens.token(lexeme.lexerType(), text, 0, text.length());
        if (token.type() == Token.Type.INVALID) {
            throw new Mistake("invalid escape in " + StatementText.excerpt(text), span(lexeme));
        }
        return new Token(token.type(), token.value(), lexeme.start(), lexeme.end());
    }

    List<Token> tokens(int from, int to) {
        List<Token> tokens = new ArrayList<>(to - from);
        for (int i = from; i < to; i++) {
            tokens.add(token(i));
        }
        return tokens;
    }

    List<Token> tokens(ParserRuleContext node) {
        return tokens(from(node), to(node));
    }

    /** What a name, a label, a string or a signed number stands for. */
    String value(ParserRuleContext node) {
        String value = token(to(node) - 1).value();
        if (last(node) != SqlParser.NUMBER || first(node) == SqlParser.NUMBER) {
            return value;
        }
        requireSymbol(from(node), "-", "+");
        return token(from(node)).is("-") ? "-" + value : value;
    }

    @Nullable
    String optionalValue(@Nullable ParserRuleContext node) {
        return node == null ? null : value(node);
    }

    List<String> values(List<? extends ParserRuleContext> nodes) {
        List<String> values = new ArrayList<>(nodes.size());
        nodes.forEach(node -> values.add(value(node)));
        return List.copyOf(values);
    }

    List<String> names(@Nullable NamesContext names) {
        return names == null ? List.of() : values(names.name());
    }

    /** The node's keywords in upper case. */
    String keywords(ParserRuleContext node) {
        return tokens(node).stream().map(Token::value).collect(joining(" ")).toUpperCase(Locale.ROOT);
    }

    /** The value in upper case, which must be one of these. */
    String choice(ParserRuleContext node, String what, String... allowed) {
        String value = value(node).toUpperCase(Locale.ROOT);
        if (!List.of(allowed).contains(value)) {
            throw mistake(node, "unknown " + what + " " + value(node) + "; expected " + String.join(", ", allowed));
        }
        return value;
    }

    long integer(SignedNumberContext node) {
        String text = value(node).replace("_", "").toLowerCase(Locale.ROOT);
        int radix = text.contains("0x") ? 16 : text.contains("0o") ? 8 : text.contains("0b") ? 2 : 10;
        try {
            return Long.parseLong(radix == 10 ? text : text.replaceFirst("0[xob]", ""), radix);
        } catch (NumberFormatException e) {
            throw mistake(node, StatementText.excerpt(text) + " is not a whole number within the range of bigint");
        }
    }

    /** The grammar takes any operator where only these will do. */
    void requireSymbol(int index, String... allowed) {
        if (!List.of(allowed).contains(token(index).value())) {
            throw syntaxError(index, "");
        }
    }

    Mistake syntaxError(int index, String advice) {
        List<Lexeme> code = chunk.code();
        Lexeme at = code.get(Math.min(index, code.size() - 1));
        String where = index < code.size()
                ? "at or near \"" + StatementText.excerpt(chunk.textOf(at)) + "\""
                : "at the end of the statement";
        return new Mistake("syntax error " + where + (advice.isEmpty() ? "" : ": " + advice), span(at));
    }

    @Nullable
    Expression optionalExpression(@Nullable ParserRuleContext node) {
        return node == null ? null : expression(node);
    }

    /** Of an enclosed expression, what is inside the parentheses. */
    Expression expression(ParserRuleContext node) {
        int edge = node instanceof EnclosedContext ? 1 : 0;
        return expression(from(node) + edge, to(node) - edge);
    }

    Expression expression(int from, int to) {
        TokenChecks.checkRun(this, from, to);
        return new Expression(text(from, to));
    }

    /** The tokens in the file's spelling, without comments and with LF line ends. */
    String text(int from, int to) {
        if (from >= to) {
            return "";
        }
        int at = chunk.code().get(from).start();
        int end = chunk.code().get(to - 1).end();
        List<Lexeme> comments = chunk.comments();
        if (comments.isEmpty()) {
            return withLineFeeds(chunk.text().substring(at, end));
        }
        StringBuilder text = new StringBuilder(end - at);
        for (int i = firstCommentAfter(at);
                i < comments.size() && comments.get(i).start() < end;
                i++) {
            text.append(chunk.text().substring(at, comments.get(i).start()).stripTrailing());
            at = comments.get(i).end();
            if (!Character.isWhitespace(chunk.text().charAt(at))) {
                text.append(' ');
            }
        }
        return withLineFeeds(text.append(chunk.text(), at, end).toString());
    }

    private int firstCommentAfter(int offset) {
        Lexeme probe = new Lexeme(SqlParser.UNEXPECTED, offset, offset);
        int found = Collections.binarySearch(chunk.comments(), probe, Comparator.comparingInt(Lexeme::start));
        return found >= 0 ? found : -found - 1;
    }
}
