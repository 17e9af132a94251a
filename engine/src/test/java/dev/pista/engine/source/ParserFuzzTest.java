package dev.pista.engine.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.source.script.Lines;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.workflow.edit.SqlFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Damages valid files. The parser must answer each with a result, the same whether it saw the text before or not.
 * {@code -Dfuzz.rounds} and {@code -Dfuzz.seed} give longer and other runs.
 */
class ParserFuzzTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 100);
    private static final long SEED = Long.getLong("fuzz.seed", 1);
    private static final List<String> DEBRIS = List.of(
            ";",
            ",",
            "(",
            ")",
            "[",
            "]",
            "'",
            "\"",
            "$$",
            "/*",
            "--",
            "\n",
            "\r",
            "\\",
            ".",
            "::",
            "*",
            "-",
            "99999999999999999999",
            "U&'\\",
            "E'\\u",
            "\uD83D",
            "\uFEFF",
            "\n-- pista:online\n",
            "\n-- pista:renamed-from x\n",
            "\n-- pista:execute\n",
            "\nCOPY t FROM stdin;\n",
            "\n\\.\n");

    @ParameterizedTest
    @MethodSource("dev.pista.engine.source.Scripts#names")
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void damagedFilesGetAnAnswer(String name) {
        Random random = new Random(SEED);
        String valid = Scripts.text(name);
        List<Token> tokens = Tokens.of(valid);
        SchemaParser editor = new SchemaParser();
        for (int round = 0; round < ROUNDS; round++) {
            String text = damaged(valid, tokens, random);
            assertThatCode(() -> check(editor, text))
                    .as("round %d of seed %d", round, SEED)
                    .doesNotThrowAnyException();
        }
    }

    private static void check(SchemaParser editor, String text) {
        SourceFile file = new SourceFile("schema.sql", text);
        ParsedFiles edited = editor.parse(List.of(file), Scripts.SEARCH_PATH);
        Declarations fresh = Scripts.parse(text).declarations();
        assertThat(edited.diagnostics()).isEqualTo(fresh.diagnostics());
        assertThat(List.copyOf(edited.declarations().schema().objects()))
                .isEqualTo(List.copyOf(fresh.schema().objects()));
        assertThat(edited.declarations().origins()).isEqualTo(fresh.origins());
        for (Diagnostic diagnostic : fresh.diagnostics()) {
            Position position = diagnostic.position();
            Span expected = new Lines(text).span(position.offset(), position.offset());
            assertThat(List.of(position.line(), position.column()))
                    .isEqualTo(List.of(expected.line() + 1, expected.column() + 1));
            assertThat(position.offset() + position.length()).isLessThanOrEqualTo(text.length());
        }
        if (edited.statementErrors().isEmpty()) {
            String formatted = SqlFormatter.format(file, false);
            assertThat(tokenValues(formatted)).isEqualTo(tokenValues(text));
        }
    }

    /** Without the line ends and byte order marks that formatting evens out. */
    private static List<String> tokenValues(String text) {
        return Tokens.of(text.replaceAll("\r+\n?", "\n").replace("\uFEFF", "")).stream()
                .map(Token::value)
                .toList();
    }

    /** A few changes, from the back so that the tokens' places stay right. */
    private static String damaged(String valid, List<Token> tokens, Random random) {
        StringBuilder text = new StringBuilder(valid);
        List<Integer> places = random.ints(1 + random.nextInt(8), 0, tokens.size())
                .boxed()
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList();
        for (int place : places) {
            Token token = tokens.get(place);
            Token other = tokens.get(random.nextInt(tokens.size()));
            String otherText = valid.substring(other.start(), other.end());
            switch (random.nextInt(6)) {
                case 0 -> text.delete(token.start(), token.end());
                case 1 -> text.delete(token.start(), token.end() + random.nextInt(30));
                case 2 -> text.insert(token.start(), otherText + " ");
                case 3 -> text.insert(token.start(), DEBRIS.get(random.nextInt(DEBRIS.size())));
                default -> text.replace(token.start(), token.end(), otherText);
            }
        }
        return random.nextInt(10) == 0 ? text.substring(0, random.nextInt(text.length())) : text.toString();
    }
}
