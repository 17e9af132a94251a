package dev.pista.engine.source.read;

import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.source.script.Suggestions;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Guesses the cause of a syntax error by trying what else could stand in its place.
 *
 * @param index the first token that the parser could not take
 * @param accepts whether the parser would take a token of some type there
 */
record SyntaxAdvice(Chunk chunk, int index, IntPredicate accepts) {
    static final String PSQL_VARIABLE = "a psql variable is written :name, with no space after the colon";

    private static final Set<String> STATEMENT_STARTS =
            Set.of("create", "alter", "comment", "grant", "revoke", "drop", "insert");

    /** The advice, or nothing. */
    String text() {
        boolean atEnd = index >= chunk.code().size();
        if (atEnd) {
            return accepts.test(SqlParser.CLOSE) ? "a closing parenthesis is missing" : "";
        }
        Lexeme token = chunk.code().get(index);
        boolean startsLine = index > 0 && chunk.isFirstOnLine(token.start());
        if (startsLine && STATEMENT_STARTS.contains(token.word()) && accepts.test(SqlParser.EOF)) {
            return "is a semicolon missing before it?";
        } else if (token.lexerType() == SqlParser.CLOSE
                && index > 0
                && chunk.code().get(index - 1).lexerType() == SqlParser.COMMA) {
            return "remove the comma before it";
        } else if (chunk.textOf(token).equals(":")) {
            return PSQL_VARIABLE;
        } else if (chunk.textOf(token).startsWith("`")) {
            return "PostgreSQL puts names in double quotes";
        }
        Optional<String> meant = meantKeyword(token.word());
        if (meant.isPresent()) {
            return "did you mean " + meant.get().toUpperCase(Locale.ROOT) + "?";
        } else if (startsLine && token.lexerType() != SqlParser.CLOSE && accepts.test(SqlParser.COMMA)) {
            return "is a comma missing before it?";
        } else if (Keywords.isReserved(token.word())
                && !chunk.has(index - 1, "default")
                && accepts.test(SqlParser.QUOTED_NAME)) {
            return "it is a reserved word, so as a name it needs double quotes";
        }
        return "";
    }

    private Optional<String> meantKeyword(String word) {
        if (Grammar.keywords().contains(word)) {
            return Optional.empty();
        }
        return Suggestions.nearest(
                word,
                Grammar.keywords().stream()
                        .filter(keyword ->
                                Suggestions.nearest(word, List.of(keyword)).isPresent())
                        .filter(keyword -> accepts.test(Grammar.keywordType(keyword)))
                        .toList());
    }
}
