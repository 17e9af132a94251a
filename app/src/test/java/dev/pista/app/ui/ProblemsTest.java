package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ProblemsTest extends EditingTestBase {
    private static final String ORDERS = """
            CREATE TABLE orders (
                id serial PRIMARY KEY,
                total numeric
            );
            CREATE INDEX by_total ON orders (total);
            """;
    private static final String LINES = """
            CREATE TABLE lines (
                order_id integer PRIMARY KEY REFERENCES orders
            );
            """;

    @Test
    void aFindingFollowsTheTypingAndItsFixIsOneUndo() throws IOException {
        openProject(ORDERS);
        run("Problems");
        awaitText("No problems");

        String typed = ORDERS + "CREATE TABLE notes (id int PRIMARY KEY, order_id int REFERENCES orders);\n";
        setText(typed);
        awaitStyle("REFERENCES", "doubt");
        awaitText("Foreign key notes_order_id_fkey on public.notes: no index starts with (order_id)");
        awaitText("scans the whole referencing table");
        awaitText("1 finding");

        pressButton("Add the index");
        awaitText("No problems");
        assertThat(text()).isEqualTo(typed + "CREATE INDEX notes_order_id_idx ON notes (order_id);\n");
        await("no mark", () -> lookup(".line-mark").tryQuery().isEmpty());

        onFx(() -> editor().undo());
        assertThat(text()).isEqualTo(typed);
        pressButton("Ignore here");
        awaitText("No problems");
        assertThat(text()).contains("    -- pista:lint-ignore fk-needs-index\n    order_id int");
    }

    @Test
    void theKeysReachTheFixesAndTheProjectFileTheRules() throws IOException {
        Path folder = Files.createDirectories(temporary.resolve("project"));
        Files.writeString(
                folder.resolve("pista.yml"),
                "lint-disable: [require-primary-key]\nschema-map: {app: public}\nschemas: [app]\n");
        openProject("""
                CREATE TABLE t (a int);
                CREATE POLICY own ON t USING (true);
                CREATE INDEX one ON t (a);
                CREATE INDEX two ON t (a);
                """);
        awaitText("2 findings");
        run("Next Problem");
        run("Fix the Selected Problem");
        awaitText("1 finding\n");
        run("Fix All Indexes");
        await("the edit", () -> !editor().getText().contains("two"));
        assertThat(text()).endsWith("ALTER TABLE t ENABLE ROW LEVEL SECURITY;\nCREATE INDEX one ON t (a);\n");
    }

    @Test
    void aKeyThatIsRunningOutIsWidenedWithItsReferences() throws IOException {
        try (TestDatabase database = TestPostgres.create(ORDERS + LINES + """
                SELECT setval('orders_id_seq', 1900000000);
                INSERT INTO orders DEFAULT VALUES;
                INSERT INTO lines VALUES (lastval());
                """)) {
            Files.writeString(
                    Files.createDirectories(temporary.resolve("project")).resolve("z.sql"), LINES);
            openProject(ORDERS);
            connect(database.target());
            run("Problems");
            awaitText("Column public.orders.id: it is at 1,900,000,001, which is 88% of the limit of integer");
            assertThat(fromFx(WorkbenchTestBase::visibleText)).doesNotContain("never used");
            pressButton("Show 1 unused index");
            awaitText("Index public.by_total: never used");

            pressButton("Widen to bigint, online");
            awaitText("the files already widen it");
            assertThat(fromFx(() -> workspace().documents().sources()))
                    .extracting(SourceFile::text)
                    .containsExactly(
                            ORDERS.replace("id serial", "-- pista:online\n    id bigserial"),
                            LINES.replace("order_id integer", "-- pista:online\n    order_id bigint"));
            assertThat(awaitPlan().rewrites())
                    .singleElement()
                    .satisfies(rewrite -> assertThat(rewrite.copies()).hasSize(2));
        }
    }
}
