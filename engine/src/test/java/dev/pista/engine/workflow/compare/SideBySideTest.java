package dev.pista.engine.workflow.compare;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SideBySideTest {
    @Test
    void linesStandBesideTheirLikeWithChangedWordsMarked() {
        SideBySide texts = SideBySide.of(
                "CREATE TABLE t (\n    id bigint NOT NULL,\n    added text,\n    email text,\n    last date,\n    newest date\n);",
                "CREATE TABLE t (\n    id integer NOT NULL,\n    email character varying(80),\n    last date\n);");
        assertThat(texts.rows().stream()
                        .map(row -> row.status().sign() + " " + marked(row.source()) + " | " + marked(row.target())))
                .containsExactly(
                        "= CREATE TABLE t ( | CREATE TABLE t (",
                        "~ id [bigint] NOT NULL, | id [integer] NOT NULL,",
                        "+ added text, | ",
                        "~ email [text], | email [character varying(80)],",
                        "= last date, | last date",
                        "+ newest date | ",
                        "= ); | );");
        assertThat(texts.rowOf("email")).isEqualTo(3);
        assertThat(texts.rowOf("")).isEqualTo(1);
    }

    @Test
    void everyLineOfBothTextsAppearsOnceAndInOrder() {
        Random random = new Random(1);
        Supplier<String> text = () -> random.ints(random.nextInt(12), 0, 5)
                .mapToObj(n -> "word " + n + " é😀".repeat(n % 2))
                .collect(joining("\n"));
        for (int i = 0; i < 500; i++) {
            SideBySide texts = SideBySide.of(text.get(), text.get());
            assertThat(joined(texts.rows().stream().map(SideBySide.Row::source)))
                    .isEqualTo(texts.source());
            assertThat(joined(texts.rows().stream().map(SideBySide.Row::target)))
                    .isEqualTo(texts.target());
        }
    }

    private static String joined(Stream<SideBySide.@Nullable Line> lines) {
        return lines.filter(Objects::nonNull).map(SideBySide.Line::text).collect(joining("\n"));
    }

    private static String marked(SideBySide.@Nullable Line line) {
        if (line == null) {
            return "";
        }
        StringBuilder text = new StringBuilder(line.text());
        for (int i = line.changed().size() - 1; i >= 0; i--) {
            text.insert(line.changed().get(i).end(), ']')
                    .insert(line.changed().get(i).start(), '[');
        }
        return text.toString().strip();
    }
}
