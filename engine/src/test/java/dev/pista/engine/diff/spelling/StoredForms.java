package dev.pista.engine.diff.spelling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.catalog.CatalogReader;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Has the server store each of some texts, and then asks about pairs: the stored form of one against the written
 * form of another. The server is the judge: they are the same if it stored the two alike.
 */
final class StoredForms {
    static final List<String> PATH = List.of("public");

    /** Lookalikes stand together in the lists, so a text is paired only with those this near. */
    private static final int NEIGHBOURS = Integer.getInteger("spelling.neighbours", 7);

    /** The numbers of a stored text and of a written one. */
    record Pair(int stored, int written) {}

    /** Makes the question about the object with this number and a written text. */
    interface Asking {
        Question question(Schema database, int number, String declared);
    }

    private final TestDatabase database;
    private final List<String> texts;
    private final List<String> stored;
    private final Speller.Context context;
    private final Map<Pair, Question> questions = new LinkedHashMap<>();

    /**
     * Stores the texts.
     *
     * @param create a statement with places for the object's number and its text
     * @param print a query for the stored form, with a place for the number
     */
    StoredForms(TestDatabase database, List<String> texts, String create, String print, Asking asking)
            throws SQLException {
        this.database = database;
        this.texts = texts;
        IntStream.range(0, texts.size()).forEach(i -> database.execute(create.formatted(i, texts.get(i))));
        stored = database.query(IntStream.range(0, texts.size())
                .mapToObj(i -> "(" + print.formatted(i) + ")")
                .collect(joining(", ", "SELECT unnest(ARRAY[", "])")));
        Schema schema = read(database);
        context = new Speller.Context(schema, schema, Renames.NONE);
        for (int i = 0; i < texts.size(); i++) {

            for (int j = Math.max(0, i - NEIGHBOURS); j < Math.min(texts.size(), i + NEIGHBOURS + 1); j++) {
                questions.put(new Pair(i, j), asking.question(schema, i, texts.get(j)));
            }
        }
    }

    static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(StoredForms.class.getResourceAsStream("/spelling/" + name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    static Schema read(TestDatabase database) throws SQLException {
        try (Connection connection = database.connect()) {
            return CatalogReader.read(connection, List.of("public", "other")).schema();
        }
    }

    /** The pairs where the server's speller disagrees with the stored forms, or tokens alone claim too much. */
    List<String> mistakes() throws SQLException {
        return mistakes(pair -> false);
    }

    /** The same for views, where the answers must also tell whether the columns are kept. */
    List<String> mistakes(Predicate<Pair> reshaped) throws SQLException {
        Map<Question, Answer> tokens = new TokenSpeller().answer(questions.values(), context);
        Map<Question, Answer> server;
        try (Connection connection = database.connect()) {
            server = new ServerSpeller(connection).answer(questions.values(), context);
        }
        List<String> mistakes = new ArrayList<>();
        questions.forEach((pair, question) -> {
            Answer right = stored.get(pair.stored()).equals(stored.get(pair.written()))
                    ? Answer.SAME
                    : reshaped.test(pair) ? Answer.RESHAPED : Answer.DIFFERENT;
            Answer guess = tokens.get(question);
            boolean safe = guess == right
                    || guess == Answer.RESHAPED
                    || (guess == Answer.UNVERIFIED && right != Answer.RESHAPED);
            if (server.get(question) != right || !safe) {
                mistakes.add("%s, by tokens %s, should be %s: %s | %s"
                        .formatted(
                                server.get(question),
                                guess,
                                right,
                                texts.get(pair.stored()),
                                texts.get(pair.written())));
            }
        });
        return mistakes;
    }

    Schema schema() {
        return context.current();
    }
}
