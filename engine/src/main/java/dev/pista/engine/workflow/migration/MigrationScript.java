package dev.pista.engine.workflow.migration;

import dev.pista.engine.text.Quoting;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One direction of one migration, before a tool's own marks are added. */
record MigrationScript(List<Entry> entries, boolean transactional) {
    /** A statement under its comments. Either may be empty. */
    record Entry(List<String> comments, String sql) {
        static Entry of(String sql) {
            return new Entry(List.of(), sql);
        }

        static Entry saying(List<String> sentences) {
            return new Entry(sentences.stream().map(Quoting::comment).toList(), "");
        }
    }

    /** A script that changes nothing and has the server say why, as a {@code WARNING} or an {@code EXCEPTION}. */
    static MigrationScript raising(String level, String message) {
        return new MigrationScript(
                List.of(Entry.of(block("RAISE " + level + " USING MESSAGE = " + Quoting.literal(message) + ";"))),
                true);
    }

    static String block(String body) {
        return "DO " + Quoting.dollarQuoted(" BEGIN " + body + " END ") + ";";
    }

    MigrationScript after(Entry first) {
        return new MigrationScript(
                Stream.concat(Stream.of(first), entries.stream()).toList(), transactional);
    }

    /** The text, with each statement as the function writes it, and an empty line before each run of comments. */
    String text(UnaryOperator<String> statement) {
        StringBuilder text = new StringBuilder();
        boolean afterRemark = false;
        for (Entry entry : entries) {
            if (afterRemark || (!text.isEmpty() && !entry.comments().isEmpty())) {
                text.append('\n');
            }
            // goose takes any comment that holds this for one of its own.
            entry.comments()
                    .forEach(comment ->
                            text.append(comment.replace("+goose", "+ goose")).append('\n'));
            afterRemark = entry.sql().isEmpty();
            if (!afterRemark) {
                text.append(statement.apply(entry.sql())).append('\n');
            }
        }
        return text.toString();
    }
}
