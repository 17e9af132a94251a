package dev.pista.app.ui;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.services.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import org.junit.jupiter.api.Test;

/** The editor's own features, which need no database. */
class EditorTest extends EditingTestBase {
    @Test
    void highlightingFollowsAnEditThatChangesWhatComesAfterIt() throws IOException {
        openProject("CREATE TABLE t (a int);\n-- pista:concurrently\nCREATE INDEX ON t (a); -- plain\n");
        awaitStyle("CREATE INDEX", "sql-keyword");
        awaitStyle("pista:concurrently", "sql-directive");
        awaitStyle("plain", "sql-comment");

        onFx(() -> editor().replaceText(0, editor().getLength(), "/*" + editor().getText() + "*/"));
        awaitStyle("CREATE INDEX", "sql-comment");
    }

    @Test
    void aKeyRecoloursItsLineAndThenThoseAfterIt() throws IOException {
        openProject("CREATE TABLE t (a int NUL);\nCREATE VIEW v AS SELECT 1;\n");
        awaitStyle("CREATE VIEW", "sql-keyword");
        caretAfter("NUL");
        write("L");
        awaitStyle("NULL", "sql-keyword");

        write("'");
        awaitStyle("CREATE VIEW", "sql-string");
        write("'");
        awaitStyle("CREATE VIEW", "sql-keyword");
    }

    @Test
    void aBodyThatEndsFarOutOfSightIsHighlightedAsSql() throws IOException {
        openProject("CREATE FUNCTION f() RETURNS int LANGUAGE sql AS $$\n" + "SELECT 1;\n".repeat(500) + "$$;");
        awaitStyle("SELECT", "sql-keyword");
    }

    @Test
    void theFarEndOfALargeFileIsHighlighted() throws IOException {
        openProject(IntStream.range(0, 2_000)
                        .mapToObj(n -> "CREATE TABLE t" + n + " (a text DEFAULT ';');\n")
                        .collect(joining())
                + "COMMENT ON TABLE t1 IS 'last';");
        dialogs.answer("2001");
        run("Line…");
        awaitStyle("'last'", "sql-string");
    }

    @Test
    void aMisspeltDirectiveIsMarkedAndExplained() throws IOException {
        openProject("CREATE TABLE t (a int);\n-- pista:concurently\nCREATE INDEX ON t (a);\n");
        awaitStyle("concurently", "mistake");
        caretAfter("pista:conc");
        run("Explain What Is at the Caret");
        await(
                "the explanation",
                () -> lookup(".hover-help .label").queryAllAs(Label.class).stream()
                        .anyMatch(label -> label.getText().contains("concurrently")));
    }

    @Test
    void completionOffersTheProjectsColumns() throws IOException {
        openProject("CREATE TABLE orders (id int, shipped_at date);\nCREATE INDEX ON orders (shi);\n");
        await(
                "the analysis",
                () -> !workspace().analysisProperty().get().files().isEmpty());
        caretAfter("orders (shi");
        run("Complete");
        await("the list", () -> lookup(".completion").tryQuery().isPresent());
        push(KeyCode.ENTER);
        assertThat(text()).contains("ON orders (shipped_at);");
    }

    @Test
    void replaceAllIsOneEditAndTakesTextLiterally() throws IOException {
        String before = "CREATE TABLE t (id int, ID2 int, paid int);";
        openProject(before);
        run("Replace…");
        List<TextField> fields = List.copyOf(lookup(".find-bar .text-field").queryAllAs(TextField.class));
        onFx(() -> {
            fields.get(0).setText("id");
            fields.get(1).setText("k$1");
        });
        awaitText("1 of 3");
        pressButton("W");
        pressButton("Replace all");
        assertThat(text()).isEqualTo("CREATE TABLE t (k$1 int, ID2 int, paid int);");
        onFx(() -> editor().undo());
        assertThat(text()).isEqualTo(before);
    }

    @Test
    void keysCommentFormatAndSave() throws IOException {
        Path file = openProject("create table t (a int,b text);\nCREATE VIEW v AS SELECT 1;\n");
        caretAfter("CREATE VIEW");
        push(KeyCode.SHORTCUT, KeyCode.SLASH);
        assertThat(text()).contains("-- CREATE VIEW");
        push(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.F);
        await("the new layout", () -> editor().getText().contains("\n    b text"));
        push(KeyCode.SHORTCUT, KeyCode.S);
        awaitText("Saved schema.sql");
        assertThat(Files.readString(file)).isEqualTo(text());
    }

    @Test
    void goToObjectOpensItsFile() throws IOException {
        Path first = openProject("CREATE TABLE a (id int);");
        Files.writeString(first.resolveSibling("users.sql"), "\nCREATE TABLE users (\n    email text\n);");
        await("both files", () -> workspace().analysisProperty().get().files().size() == 2);
        run("Object or File…");
        onFx(() -> lookup(".go-to-object .text-field").queryAs(TextField.class).setText("us.em"));
        await(
                "one result",
                () -> lookup(".go-to-object .list-view")
                                .queryListView()
                                .getItems()
                                .size()
                        == 1);
        push(KeyCode.ENTER);
        await("the column", () -> editor().getText().contains("users") && editor().getCurrentParagraph() == 2);
    }

    @Test
    void aFolderCountsTheErrorsInside() throws IOException {
        Path folder = openProject("").getParent();
        Path tables = Files.createDirectory(folder.resolve("tables"));
        Files.writeString(tables.resolve("a.sql"), "CREATE TABLE a (;");
        Files.writeString(tables.resolve("b.sql"), "CREATE TABLE b (;");
        awaitText("tables\n2 errors");
    }

    @Test
    void theOutlineGroupsBySchemaOnceThereAreSeveral() throws IOException {
        openProject("CREATE TABLE orders (id int);");
        awaitText("Tables\n1\n");
        onFx(() -> editor().appendText("CREATE TABLE billing.invoices (); CREATE VIEW billing.due AS SELECT 1;"));
        awaitText("billing\n2\n");
    }

    @Test
    void noTwoCommandsShareAKey() {
        List<KeyCombination> keys = fromFx(() -> shell().services().commands().all().stream()
                .map(Command::keys)
                .filter(Objects::nonNull)
                .map(KeyCombination::keyCombination)
                .toList());
        assertThat(keys).hasSizeGreaterThan(30).doesNotHaveDuplicates();
    }
}
