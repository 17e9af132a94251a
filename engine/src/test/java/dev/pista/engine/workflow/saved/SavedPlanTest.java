package dev.pista.engine.workflow.saved;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.apply.Applier;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.session.PlanningSession;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavedPlanTest {
    private static final Scope SCOPE =
            new Scope(List.of("public"), Set.of(), List.of(), List.of("tmp_*"), List.of(), List.of(), false);
    private static final String BEFORE = """
            CREATE TABLE a (id integer);
            CREATE TABLE b (id integer CONSTRAINT positive CHECK (id > 0));
            CREATE TABLE legacy (id serial);
            """;
    private static final String AFTER = BEFORE.replace("a (id integer)", "a (id bigint)")
                    .replace("CREATE TABLE legacy", "-- pista:ignore\nCREATE TABLE legacy")
            + "-- pista:execute SELECT true\nSELECT 1;\n";

    @TempDir
    Path folder;

    private static SavedPlan save(TestDatabase database) {
        try (PlanningSession session = PlanningSession.open(database.target(), SCOPE, new Cancellation())) {
            ParsedFiles files = new SchemaParser().parse(List.of(new SourceFile("a.sql", AFTER)), SCOPE.searchPath());
            Plan plan = session.plan(files, PlanOptions.of(SCOPE));
            Step guarded = Plans.guarded(plan.steps().get(0), List.of("SELECT 'a guard';"));
            return SavedPlan.of(
                    plan.withSteps(List.of(guarded, plan.steps().get(1))),
                    new PreSql("SET ROLE NONE;", ""),
                    PlanOptions.of(SCOPE),
                    database.target(),
                    session);
        }
    }

    private static String sample() throws IOException {
        return resource("version-1.json");
    }

    private static SavedPlan stored(String name) throws IOException {
        return PlanFile.read(new SourceFile(name, resource(name)));
    }

    private static String resource(String name) throws IOException {
        try (InputStream sample = SavedPlanTest.class.getResourceAsStream(name)) {
            return new String(sample.readAllBytes(), UTF_8);
        }
    }

    @Test
    void comesBackFromItsFileWithItsChecksAndGuards() {
        try (TestDatabase database = TestPostgres.create(BEFORE)) {
            SavedPlan saved = save(database);
            PlanFile.write(folder.resolve("plan.json"), saved);
            assertThat(PlanFile.read(folder.resolve("plan.json")))
                    .usingRecursiveComparison()
                    .ignoringFields("plan.steps.action", "plan.steps.onlineEdit")
                    .isEqualTo(saved);
            assertThat(saved.plan().steps()).extracting(Step::check).containsExactly(null, "SELECT true");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INSERT INTO a VALUES (1); ANALYZE a                       |
            CREATE TABLE tmp_1 (); ALTER TABLE legacy ADD x serial    |
            ALTER TABLE b SET (fillfactor = 50)                       |
            ALTER TABLE a ADD x text                                  | table public.a has changed
            COMMENT ON COLUMN b.id IS 'x'                             | table public.b has changed
            DROP TABLE a; CREATE TABLE a (id integer)                 | table public.a has changed
            ALTER TABLE b DROP CONSTRAINT positive                    | constraint public.b.positive is gone
            CREATE INDEX i ON b (id)                                  | index public.i is new
            """)
    void driftIsAChangeToWhatIsManaged(String change, String expected) throws SQLException {
        try (TestDatabase database = TestPostgres.create(BEFORE);
                Connection connection = database.connect()) {
            SavedPlan saved = save(database);
            database.execute(change);
            assertThat(saved.drift(connection, "plan.json"))
                    .isEqualTo(expected == null ? List.of() : List.of(expected));
        }
    }

    @Test
    void anotherMajorVersionIsRefused() throws SQLException {
        try (TestDatabase database = TestPostgres.create(BEFORE);
                Connection connection = database.connect()) {
            SavedPlan saved = save(database);
            SavedPlan old = new SavedPlan(2, 13, "", SCOPE, PreSql.NONE, false, saved.plan(), saved.fingerprints());
            assertThatThrownBy(() -> old.drift(connection, "p"))
                    .hasMessageContaining("against PostgreSQL 13, and this");
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void onlyItsOwnerMayReadTheFileEvenIfOthersCouldReadTheOldOne() throws IOException {
        Path file = folder.resolve("plan.json");
        PlanFile.write(file, stored("version-1.json"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-r--"));
        PlanFile.write(file, stored("version-1.json"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void aVersion2FileIsWrittenAsItWasRead() throws IOException {
        SavedPlan saved = stored("version-2.json");
        assertThat(saved.online()).isTrue();
        PlanFile.write(folder.resolve("plan.json"), saved);
        assertThat(folder.resolve("plan.json")).hasContent(resource("version-2.json"));
    }

    /** The digests cover OIDs, so the test gives the objects those that they had when the file was written. */
    @Test
    void aVersion1FileFindsNoDriftInItsDatabaseAndApplies() throws IOException {
        Assumptions.assumeTrue(TestPostgres.majorVersion() == 18);
        SavedPlan saved = stored("version-1-shop.json");
        Map<List<String>, String> oids = resource("version-1-shop.oids")
                .lines()
                .map(line -> List.of(line.split("\\|", -1)))
                .collect(toMap(row -> row.subList(0, 4), row -> row.get(4)));
        try (TestDatabase database = TestPostgres.create(resource("version-1-shop.sql"));
                PlanningSession session = PlanningSession.open(database.target(), saved.scope(), new Cancellation())) {
            assertThat(Fingerprints.of(session.snapshot().schema(), saved.scope(), saved.plan(), oids))
                    .isEqualTo(saved.fingerprints());
            ApplyOutcome outcome = new Applier(database.target(), ApplyOptions.DEFAULTS)
                    .apply(connection -> saved.plan(), new Cancellation(), event -> {});
            assertThat(outcome.status()).isEqualTo(ApplyOutcome.Status.APPLIED);
            assertThat(database.query("SELECT pg_typeof(total) FROM big_orders"))
                    .containsExactly("bigint");
        }
    }

    @Test
    void aVersion1ConversionThatLosesPrecisionOpensButMayNotRun() throws IOException, SQLException {
        SavedPlan saved = stored("version-1-rounding.json");
        try (TestDatabase database = TestPostgres.create("");
                Connection connection = database.connect()) {
            assertThatThrownBy(() -> saved.drift(connection, "p"))
                    .hasMessage("plan file p is version 1, and would convert column public.prices.amount without"
                            + " checking that its values survive: run plan again");
        }
    }

    @Test
    void opensAVersion1FileWhateverItsLineEndings() throws IOException {
        SavedPlan saved = PlanFile.read(new SourceFile("plan.json", sample().replace("\n", "\r\n")));
        assertThat(saved.plan().steps().get(0).sql())
                .isEqualTo("ALTER TABLE public.a ALTER COLUMN id SET DATA TYPE bigint;");
        assertThat(saved.plan().steps().get(0).impact().heaviestWork()).isEqualTo(Work.REWRITE);
        assertThat(saved.scope()).isEqualTo(SCOPE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "version": 1 | "version": 3 | is version 3, and this pista writes version 2
            bigint       | smallint     | was edited or damaged
            "steps": [   | "steps":     | is damaged
            "version"    | "edition"    | is not a saved plan
            """)
    void aFileThatWasChangedIsRefused(String from, String to, String message) throws IOException {
        SourceFile file = new SourceFile("plan.json", sample().replace(from, to));
        assertThatThrownBy(() -> PlanFile.read(file)).hasMessageStartingWith("plan file plan.json " + message);
    }
}
