package dev.pista.engine.database.connect;

import static dev.pista.engine.database.connect.Findings.ask;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.Pista;
import dev.pista.engine.database.embedded.EmbeddedServer;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text means to our sessions what it means to the database's other clients. */
class SessionSettingsTest {
    @TempDir
    Path folder;

    @Test
    void eachSourceOfTheDateStyleOverridesTheOneBefore() {
        try (EmbeddedServer server = EmbeddedServer.start(Map.of("synchronous_commit", "on"));
                TestDatabase admin = new TestDatabase(server.target())) {
            admin.execute("CREATE ROLE clerk");
            Target clerk = admin.targetAs("clerk");
            admin.execute("ALTER SYSTEM SET datestyle = 'Postgres, YMD'");
            server.restart();
            assertStyle(clerk, "Postgres, YMD");
            for (List<String> source : List.of(
                    List.of("ROLE ALL", "SQL, DMY"),
                    List.of("DATABASE postgres", "ISO, YMD"),
                    List.of("ROLE clerk", "German, DMY"),
                    List.of("ROLE clerk IN DATABASE postgres", "ISO, DMY"))) {
                admin.execute("ALTER " + source.get(0) + " SET datestyle = '" + source.get(1) + "'");
                assertStyle(clerk, source.get(1));
            }
            Target withOptions = clerk.with(Keyword.OPTIONS, "-c datestyle=SQL,MDY");
            assertStyle(withOptions, "SQL, MDY");
            String text = ConnectionString.format(withOptions.values());
            assertStyle(Target.parse(text, Map.of("PGDATESTYLE", "YMD")), "SQL, YMD");
            assertStyle(Target.parse(text, Map.of("PGDATESTYLE", "default", "PGTZ", "default")), "SQL, MDY");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ISO, DMY      | 2024-04-03
            SQL, DMY      | 03/04/2024
            German        | 03.04.2024
            Postgres, DMY | 03-04-2024
            """)
    void anApplyReadsAndWritesDatesAsClientsDo(String style, String printed) throws IOException {
        try (TestDatabase database = TestPostgres.create("""
                CREATE TABLE visits (day text, shown date);
                INSERT INTO visits VALUES ('03/04/2024', '2024-04-03');
                """)) {
            set(database, "datestyle = '" + style + "'");
            Path file = Files.writeString(folder.resolve("schema.sql"), """
                    CREATE TABLE visits (day date DEFAULT '05/06/2024', shown text);
                    CREATE TABLE log (day date) PARTITION BY RANGE (day);
                    CREATE TABLE log_1 PARTITION OF log FOR VALUES FROM ('01/02/2024') TO ('01/03/2024');
                    """);
            Pista pista = Pista.database(database.connectionString());
            pista.option("pre-sql", "RESET ALL").apply(file);

            assertThat(database.query("SELECT to_char(day, 'YYYY-MM-DD'), shown FROM visits"))
                    .containsExactly("2024-04-03|" + printed);
            assertThat(pista.plan(file).statements()).isEmpty();
            assertThat(pista.dump()).contains("'2024-06-05'", "FROM ('2024-02-01') TO ('2024-03-01')");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "standard_conforming_strings = off",
                "extra_float_digits = -10",
                "bytea_output = escape",
                "intervalstyle = sql_standard",
                "array_nulls = off"
            })
    void noSettingHidesOrInventsADifference(String setting) throws IOException {
        String schema = """
                CREATE TABLE t (
                    path text DEFAULT 'a\\t%1$s',
                    ratio float8 DEFAULT '0.12345678%1$s',
                    bytes bytea DEFAULT '\\x005c0%1$s',
                    gap interval DEFAULT '-1 day +%1$s hours');
                """;
        try (TestDatabase database = TestPostgres.create("")) {
            set(database, setting);
            Pista pista = Pista.database(database.connectionString());
            Path file = Files.writeString(folder.resolve("schema.sql"), schema.formatted(1));
            pista.option("pre-sql", "RESET ALL").apply(file);

            assertThat(database.query("INSERT INTO t DEFAULT VALUES RETURNING length(path), length(bytes)"))
                    .containsExactly("4|3");
            assertThat(pista.plan(file).statements()).isEmpty();
            Files.writeString(file, schema.formatted(2));
            assertThat(pista.plan(file).statements().toString())
                    .contains("path SET DEFAULT", "ratio SET DEFAULT", "bytes SET DEFAULT", "gap SET DEFAULT");
        }
    }

    private static void set(TestDatabase database, String setting) {
        database.execute("ALTER DATABASE " + database.target().database() + " SET " + setting);
    }

    private static void assertStyle(Target target, String style) {
        assertThat(ask(target, "SHOW DateStyle")).isEqualTo(style);
        try (TestDatabase database = new TestDatabase(target)) {
            assertThat(Connections.value(
                            database.session("SET datestyle = 'German, MDY'; RESET ALL"), "SHOW DateStyle"))
                    .isEqualTo(style);
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }
}
