package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javafx.scene.control.TextField;
import org.junit.jupiter.api.Test;

/** Making a project from a database or from scripts. */
class StartTest extends EditingTestBase {
    private static final String SHOP = """
            CREATE SCHEMA billing;
            CREATE TYPE status AS ENUM ('new', 'paid');
            CREATE TABLE "Orders" (id serial PRIMARY KEY, state status NOT NULL DEFAULT 'new', note varchar(9) CHECK (note IN ('a', 'b')));
            CREATE TABLE billing.invoices (id int REFERENCES "Orders");
            CREATE VIEW open_orders AS SELECT id FROM "Orders" WHERE state = 'new';
            CREATE FUNCTION one() RETURNS int LANGUAGE sql RETURN 1;
            """;

    private void fill(String id, Object value) {
        onFx(() -> lookup("#" + id).queryAs(TextField.class).setText(value.toString()));
    }

    @Test
    void aDatabaseBecomesFilesThatPlanAsNoChange() throws IOException {
        try (TestDatabase database = TestPostgres.create(SHOP)) {
            connect(database.target());
            Path used = Files.createDirectories(temporary.resolve("used"));
            Files.writeString(used.resolve("mine.sql"), "-- mine");
            run("Start from a Database…");
            fill("folder", used);
            pressButton("Write files");
            awaitText("choose an empty folder");

            Path folder = temporary.resolve("shop");
            fill("folder", folder);
            pressButton("Write files");
            awaitText("test matches the files");
            assertThat(awaitPlan().census().tables()).isEqualTo(2);
            assertThat(folder.resolve("billing/tables/invoices.sql"))
                    .content()
                    .contains("CREATE TABLE billing.invoices");
            assertThat(folder.resolve("pista.yml"))
                    .content()
                    .contains("billing")
                    .doesNotContain("password");

            run("Close Project");
            awaitText("Recent\nshop\n");
            onFx(() -> workspace().targetProperty().set(null));
        }
    }

    @Test
    void whatIsLeftOutLeavesNoTraceInTheFilesOrThePlan() throws IOException {
        try (TestDatabase database = TestPostgres.create("""
                CREATE TABLE events (day date PRIMARY KEY) PARTITION BY RANGE (day);
                CREATE TABLE events_2026 PARTITION OF events FOR VALUES FROM ('2026-01-01') TO ('2027-01-01');
                CREATE INDEX ON events_2026 (day DESC);
                CREATE TABLE tmp_load (id serial);
                """)) {
            connect(database.target());
            Path folder = temporary.resolve("shop");
            run("Start from a Database…");
            fill("folder", folder);
            fill("excluded", "tmp_*, old_*");
            pressButton("Leave out partitions, for example if a job creates them");
            pressButton("Write files");

            awaitText("test matches the files");
            assertThat(fromFx(() -> workspace().documents().sources()))
                    .singleElement()
                    .extracting(SourceFile::text)
                    .asString()
                    .contains("CREATE TABLE public.events")
                    .doesNotContain("events_2026", "tmp_load");
            onFx(() -> workspace().targetProperty().set(null));
        }
    }

    @Test
    void migrationsBecomeTheSchemaThatTheyLeave() throws IOException {
        Path migrations = Files.createDirectories(temporary.resolve("migrations"));
        Files.writeString(migrations.resolve("V2__create.sql"), "CREATE TABLE users (id int);");
        Files.writeString(
                migrations.resolve("V10__alter.sql"), "DO $$ BEGIN ALTER TABLE users ADD email text; END $$;");
        run("Import Migrations…");
        fill("scripts", migrations);
        fill("folder", temporary.resolve("imported"));
        pressButton("Import");
        awaitText("email text");
        assertThat(temporary.resolve("imported/tables/users.sql")).exists();
    }
}
