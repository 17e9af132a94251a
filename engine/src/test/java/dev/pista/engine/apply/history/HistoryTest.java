package dev.pista.engine.apply.history;

import static dev.pista.engine.apply.TestPlans.ddl;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pista.engine.apply.Applier;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.TestPlans;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
    @TempDir
    Path folder;

    private ApplyRecord apply(TestDatabase database, Step... steps) {
        History history = new History(folder);
        try (Recording recording = history.start(database.target(), "staging", Provenance.UNKNOWN, null)) {
            recording.reverse(TestPlans.of(ddl("DROP TABLE\nnotes;")), Timeouts.NONE);
            recording.finish(new Applier(
                            database.target(),
                            ApplyOptions.DEFAULTS.with(new PreSql("SET work_mem = 1024 -- more", "")))
                    .apply(connection -> TestPlans.of(steps), new Cancellation(), recording));
            assertThat(recording.problem()).isEmpty();
        }
        return history.list().records().get(0);
    }

    @Test
    void aRunIsRecordedSearchedAndExported() throws IOException {
        try (TestDatabase database = TestPostgres.create("");
                TestDatabase replay = TestPostgres.create("")) {
            ApplyRecord run = apply(
                    database, ddl("CREATE TABLE notes ();"), ddl("DROP TABLE\nabsent;"), ddl("CREATE TABLE later ();"));
            assertThat(run.status()).isEqualTo(ApplyRecord.Status.FAILED);
            assertThat(run.steps())
                    .extracting(step -> step.result().status().label())
                    .containsExactly("committed", "rolled back", "not run");
            assertThat(run.steps().get(0).result().took()).isPositive();
            assertThat(run.steps().get(0).reason()).isEqualTo("As the test says");
            assertThat(run.reverseScript()).endsWith("\nDROP TABLE\nnotes;");
            assertThat(run.matches(" STAGING notes 42P01")).isTrue();
            assertThat(run.matches("staging orders")).isFalse();

            replay.execute(HistoryExport.script(List.of(run)));
            assertThat(replay.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                    .containsExactly("notes");
            assertThat(new ObjectMapper()
                            .readTree(HistoryExport.json(List.of(run)))
                            .at("/applies/0/statements/1/status")
                            .asText())
                    .isEqualTo("rolled back");
        }
    }

    @Test
    void noPasswordIsWritten() throws IOException {
        try (TestDatabase database = TestPostgres.create("CREATE TABLE users (password text)")) {
            ApplyRecord run = apply(
                    database,
                    ddl("COMMENT ON COLUMN users.password IS 'kept';"),
                    ddl("CREATE USER MAPPING FOR PUBLIC SERVER absent OPTIONS (password 'it''s hunter');"),
                    ddl("ALTER ROLE r PASSWORD $p$hunter$p$;"),
                    ddl("SELECT dblink('host=h password=hunter'), dblink('postgres://u:hunter@h/d');"));
            assertThat(Files.readString(run.file()))
                    .contains("IS 'kept'")
                    .doesNotContain(
                            "hunter", database.target().value(Keyword.PASSWORD).orElseThrow());
        }
    }

    @Test
    void aVersion1RecordOpens() throws IOException {
        Files.writeString(folder.resolve("sample.jsonl"), sample());
        ApplyRecord run = new History(folder).list().records().get(0);
        assertThat(HistoryExport.script(List.of(run))).isEqualTo("""
                -- Apply to staging (postgres://app@db:5432/shop) as app
                -- Started 2026-01-05T10:00:00Z: cancelled after 9s, waited for the exclusive lock 2s
                SET lock_timeout = '200ms';
                -- committed, 1.5ms, waited 1.2s, 2 attempts
                ALTER TABLE public.users ADD COLUMN email text;
                -- rolled back, 4s
                -- CREATE INDEX CONCURRENTLY users_email_idx ON public.users (email);
                -- Error: cancelled
                -- Left behind: index public.users_email_idx is invalid; the next apply mends it
                -- Reverse of the whole plan:
                -- ALTER TABLE public.users DROP COLUMN email;
                """);
    }

    @Test
    void aRecordThatEndsInMidLineWasCutOff() throws IOException {
        Files.writeString(folder.resolve("cut.jsonl"), sample().substring(0, sample().lastIndexOf("ROLLED_BACK")));
        ApplyRecord run = new History(folder).list().records().get(0);
        assertThat(run.status()).isEqualTo(ApplyRecord.Status.CUT_OFF);
        assertThat(run.steps())
                .extracting(step -> step.result().status().label())
                .containsExactly("committed", "unknown");
    }

    @Test
    void damagedFilesAreNamedAndKept() throws IOException {
        Files.writeString(folder.resolve("a.jsonl"), "");
        Files.writeString(folder.resolve("b.jsonl"), sample().replace("\"index\":1", "\"index\":7"));
        Files.writeString(folder.resolve("c.jsonl"), sample().replace("\"version\":1", "\"version\":4"));
        Files.writeString(folder.resolve("d.jsonl"), sample().replace("\"staging\"", "null"));
        Files.writeString(folder.resolve("e.jsonl"), "null\n");
        Files.writeString(folder.resolve("good.jsonl"), sample());
        History.Listing listing = new History(folder).list();
        assertThat(listing.records()).hasSize(1);
        assertThat(listing.damaged())
                .map(sentence -> sentence.substring(folder.toString().length() + 1))
                .containsExactly(
                        "a.jsonl:1: this record is damaged",
                        "b.jsonl:9: this record is damaged",
                        "c.jsonl is a version 4 record, and this program reads up to version 3",
                        "d.jsonl:1: this record is damaged",
                        "e.jsonl:1: this record is damaged");
        assertThat(folder.toFile().list()).hasSize(6);
    }

    @Test
    void anInterruptDoesNotEndTheRecord() {
        try (Recording recording =
                new History(folder).start(Target.parse("host=db", Map.of()), "x", Provenance.UNKNOWN, null)) {
            Thread.currentThread().interrupt();
            recording.reverse(TestPlans.of(ddl("DROP TABLE notes;")), Timeouts.NONE);
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(new History(folder).list().records())
                .extracting(ApplyRecord::reverseScript)
                .singleElement()
                .asString()
                .endsWith("DROP TABLE notes;");
    }

    @Test
    void aFolderThatCannotBeWrittenIsNamed() throws IOException {
        Path file = Files.createFile(folder.resolve("history"));
        assertThatThrownBy(
                        () -> new History(file).start(Target.parse("host=db", Map.of()), "x", Provenance.UNKNOWN, null))
                .isInstanceOf(PistaException.class)
                .hasMessageContaining(file.toString());
    }

    private static String sample() throws IOException {
        try (InputStream sample = HistoryTest.class.getResourceAsStream("version-1.jsonl")) {
            return new String(sample.readAllBytes(), UTF_8);
        }
    }
}
