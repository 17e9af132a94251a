package dev.pista.engine.plan.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.random.Verdict.Outcome;
import dev.pista.engine.plan.steps.MigrationCase;
import dev.pista.engine.plan.steps.ReusedDatabases;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.dump.DumpOptions;
import dev.pista.engine.workflow.dump.Dumper;
import dev.pista.engine.workflow.session.PlanningSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Judges random pairs of schemas as the migration cases are judged. {@code docs/architecture.md} lists the properties. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RandomMigrationTest {
    private static final Path FAILURES = Path.of(System.getProperty("failures", "target/random"));
    private static final int VERSION = TestPostgres.majorVersion();

    private final ReusedDatabases databases = new ReusedDatabases();
    private final Map<String, Integer> tally = new TreeMap<>();
    private final List<Outcome> outcomes = new ArrayList<>();
    private final Set<String> shrunk = new HashSet<>();

    /** Ranges and single seeds, such as {@code 1-500,731}. */
    static IntStream seeds() {
        long start = System.nanoTime();
        long seconds = Long.getLong("seconds", Long.MAX_VALUE);
        int[] seeds = Stream.of(System.getProperty("seeds", Boolean.getBoolean("matrix") ? "1-40" : "1-8")
                        .split(",", -1))
                .map(range -> range.split("-", 2))
                .flatMapToInt(ends ->
                        IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
                .toArray();
        return IntStream.of(seeds)
                .takeWhile(seed -> Duration.ofNanos(System.nanoTime() - start).toSeconds() < seconds);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void pairConvergesOrIsRefusedAsDocumented(int seed) throws IOException {
        String failures = judge(seed, "plain", UnaryOperator.identity()) + judge(seed, "online", RandomPair::online);

        assertThat(failures).withFailMessage(() -> failures).isEmpty();
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void schemaAndItsDumpPlanAsNoChange(int seed) throws SQLException {
        MigrationCase pair = RandomPair.of(dice(seed), VERSION).asCase("seed-" + seed);
        Scope scope = pair.options().scope();
        try (TestDatabase database = TestPostgres.create(pair.after());
                Connection connection = database.connect();
                PlanningSession session = PlanningSession.on(connection, scope)) {
            for (String schema : List.of(
                    pair.after(), Dumper.dump(connection, DumpOptions.of(scope)).text())) {
                assertThat(session.plan(Plans.parse(schema), pair.options()).steps())
                        .extracting(Step::sql)
                        .as(schema)
                        .isEmpty();
            }
        }
    }

    @AfterAll
    void report() {
        databases.close();
        if (System.getProperty("seeds") != null) {
            tally.forEach((what, count) -> System.out.printf("%6d %s%n", count, what));
        }
        assertThat(Collections.frequency(outcomes, Outcome.REFUSED))
                .as("refusals, which prove little")
                .isLessThanOrEqualTo(4 + outcomes.size() / 10);
    }

    private static Dice dice(int seed) {
        return new Dice(seed, Double.parseDouble(System.getProperty("fullness", "1")));
    }

    /** Gives nothing, or else the failing pair as a case file that opens with what went wrong. */
    private String judge(int seed, String mode, UnaryOperator<RandomPair> inMode) throws IOException {
        String name = "seed-" + seed + "-" + mode;
        Function<RandomPair, Verdict> judge =
                candidate -> Verdict.of(inMode.apply(candidate).asCase(name), databases);
        RandomPair pair = RandomPair.of(dice(seed), VERSION);
        Verdict verdict = judge.apply(pair);
        String symptom = verdict.symptom();
        outcomes.add(verdict.outcome());
        tally.merge(mode + " " + verdict.outcome() + " " + symptom, 1, Integer::sum);
        if (verdict.outcome() != Outcome.FAILED) {
            return "";
        }
        // Shrinking is slow, and two failures with one symptom are mostly one fault.
        if (Boolean.getBoolean("shrink") && shrunk.add(symptom)) {
            pair = Shrinker.shrink(
                    pair, VERSION, smaller -> judge.apply(smaller).symptom().equals(symptom));
            verdict = judge.apply(pair);
        }
        String text = verdict.report() + "\n" + inMode.apply(pair).text();
        Files.writeString(Files.createDirectories(FAILURES).resolve(name + ".case"), text);
        return text;
    }
}
