package dev.pista.engine.source.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The mistakes that show in tokens alone, also where the grammar takes any run of them. */
final class TokenChecks {

    /** What word processors and web pages put in place of a space or a quote. PostgreSQL reads them as letters. */
    private static final String LOOKALIKES = "\u00A0\u2007\u2009\u200B\u202F\u2060\u3000\uFEFF\u2018\u2019\u201C\u201D";

    private static final Set<String> NEED_OPERAND = Set.of("and", "or", "not", "where", "when", "then", "else", "from");
    private static final Set<String> OBJECT_WORDS = Keywords.words("""
            table column view materialized index sequence type domain function procedure schema trigger policy""");

    private TokenChecks() {}

    static void checkStatement(Source source) {
        Chunk chunk = source.chunk();
        if (chunk.depth() > Splitter.MAX_DEPTH) {
            throw new Mistake(
                    "the statement nests deeper than the limit of " + Splitter.MAX_DEPTH + " levels",
                    source.span(chunk.code().get(0)));
        }
        boolean ascii = chunk.text().getBytes(UTF_8).length == chunk.text().length();
        for (Lexeme lexeme : chunk.code()) {
            String problem = ascii && lexeme.lexerType() == SqlParser.WORD ? null : problem(chunk, lexeme);
            if (problem != null) {
                int lineEnd = lexeme.start()
                        + chunk.textOf(lexeme).lines().findFirst().orElse("").length();
                throw new Mistake(problem, source.span(lexeme.start(), lineEnd));
            }
        }
    }

    private static @Nullable String problem(Chunk chunk, Lexeme lexeme) {
        return switch (lexeme.lexerType()) {
            case SqlParser.UNCLOSED_STRING -> "unterminated quoted string";
            case SqlParser.UNCLOSED_NAME -> "unterminated quoted identifier";
            case SqlParser.UNCLOSED_COMMENT -> "unterminated /* comment";
            case SqlParser.UNEXPECTED ->
                "unexpected character " + describe(chunk.text().charAt(lexeme.start()));
            case SqlParser.QUOTED_NAME -> lexeme.end() - lexeme.start() == 2 ? "a quoted name must not be empty" : null;
            case SqlParser.OPERATOR_SIGN -> chunk.isConflictMarker(lexeme) ? OtherStatements.CONFLICT : null;
            case SqlParser.WORD -> lookalike(lexeme.word());
            default -> null;
        };
    }

    private static @Nullable String lookalike(String word) {
        for (int i = 0; i < word.length(); i++) {
            char c = word.charAt(i);
            if (c > 127 && LOOKALIKES.indexOf(c) >= 0) {
                return "unexpected character " + describe(c) + "; use a plain space or straight quotes";
            }
        }
        return null;
    }

    private static String describe(char c) {
        return c > ' ' && c < 127 ? "\"" + c + "\"" : "U+%04X (%s)".formatted((int) c, Character.getName(c));
    }

    /** Checks an expression or query for an operand that is missing, and for two constants with nothing between them. */
    static void checkRun(Source source, int from, int to) {
        Chunk chunk = source.chunk();
        for (int i = from; i < to; i++) {
            int previous = i > from ? chunk.code().get(i - 1).lexerType() : SqlParser.OPEN;
            if (isConstant(previous) && isConstant(chunk.code().get(i).lexerType())) {
                throw source.syntaxError(i, "is a comma missing before it?");
            } else if (followsOperand(chunk, i) && (previous == SqlParser.OPEN || previous == SqlParser.COMMA)) {
                throw source.syntaxError(i, "");
            } else if (isVariable(chunk, i)
                    && (previous == SqlParser.OPEN
                            || previous == SqlParser.COMMA
                            || previous == SqlParser.OPERATOR_SIGN)) {
                throw source.syntaxError(i, SyntaxAdvice.PSQL_VARIABLE);
            }
            int next = i + 1 < to ? chunk.code().get(i + 1).lexerType() : SqlParser.CLOSE;
            boolean endsOperand = next == SqlParser.CLOSE
                    || next == SqlParser.COMMA
                    || next == SqlParser.CLOSE_BRACKET
                    || next == SqlParser.SEMICOLON
                    || (chunk.has(i + 1, "from") && chunk.code().get(i).lexerType() == SqlParser.COMMA);
            if (endsOperand && needsOperand(chunk, i)) {
                throw source.syntaxError(i + 1, "");
            }
        }
    }

    private static boolean isConstant(int lexerType) {
        return lexerType == SqlParser.NUMBER || lexerType == SqlParser.STRING;
    }

    private static boolean followsOperand(Chunk chunk, int index) {
        return chunk.code().get(index).lexerType() == SqlParser.COMMA
                || chunk.has(index, "and")
                || chunk.has(index, "or");
    }

    private static boolean isVariable(Chunk chunk, int index) {
        return chunk.code().get(index).lexerType() == SqlParser.PUNCTUATION;
    }

    private static boolean needsOperand(Chunk chunk, int index) {
        Lexeme lexeme = chunk.code().get(index);
        boolean afterDot = index > 0 && chunk.code().get(index - 1).lexerType() == SqlParser.DOT;
        return switch (lexeme.lexerType()) {
            case SqlParser.COMMA, SqlParser.DOUBLE_COLON -> true;
            case SqlParser.OPERATOR_SIGN ->
                !afterDot
                        && !chunk.textOf(lexeme).equals("*")
                        && !chunk.has(index - 1, "using")
                        && !chunk.has(index - 2, "operator");
            case SqlParser.WORD -> !afterDot && NEED_OPERAND.contains(lexeme.word()) && !chunk.has(index - 1, "as");
            default -> false;
        };
    }

    /** Fails where another statement starts, since it would be lost without a word. */
    static void checkNoStatementWithin(Source source, int from) {
        checkNoStatementWithin(source, from, source.chunk().code().size());
    }

    static void checkNoStatementWithin(Source source, int from, int to) {
        Chunk chunk = source.chunk();
        for (int i = Math.max(from, 1); i < to; i++) {
            // CREATE is reserved, so it starts a statement even in the middle of a line.
            boolean creates =
                    chunk.has(i, "create") && OBJECT_WORDS.contains(chunk.word(i + 1)) && !chunk.has(0, "explain");
            if (startsStatement(chunk, i)
                    && (creates || chunk.isFirstOnLine(chunk.code().get(i).start()))) {
                throw source.syntaxError(i, "is a semicolon missing before it?");
            }
        }
    }

    private static boolean startsStatement(Chunk chunk, int index) {
        int previous = chunk.code().get(index - 1).lexerType();
        if (previous == SqlParser.COMMA || previous == SqlParser.DOT || chunk.has(index - 1, "join")) {
            return false;
        }
        String next = chunk.word(index + 1);
        return switch (chunk.word(index)) {
            case "create" -> !next.isEmpty() && !next.equals("on") && !chunk.has(1, "schema");
            case "alter", "drop" ->
                OBJECT_WORDS.contains(next)
                        && !next.equals("column")
                        && (next.equals("table") || !chunk.has(0, "alter"));
            case "comment" -> next.equals("on") && OBJECT_WORDS.contains(chunk.word(index + 2));
            case "insert", "delete", "update" ->
                (next.equals("into")
                                || (next.equals("from") && chunk.has(index, "delete"))
                                || chunk.has(index + 2, "set"))
                        && chunk.has(0, "create")
                        && !chunk.has(1, "rule")
                        && !chunk.has(3, "rule")
                        && !isRoutine(chunk);
            case "grant", "revoke" ->
                (next.equals("all") || next.equals("select")) && !chunk.has(1, "default") && !chunk.has(1, "schema");
            default -> false;
        };
    }

    private static boolean isRoutine(Chunk chunk) {
        String kind = chunk.word(chunk.has(1, "or") ? 3 : 1);
        return kind.equals("function") || kind.equals("procedure");
    }
}
