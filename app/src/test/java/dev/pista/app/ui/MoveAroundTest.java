package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.app.ui.workspace.Document;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.ContextMenuEvent;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import javafx.scene.layout.Region;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MoveAroundTest extends EditingTestBase {
    private static final String COUNT =
            "CREATE FUNCTION paid() RETURNS bigint LANGUAGE sql AS $$SELECT sum(total) FROM orders$$;\n";
    private static final String ORDERS = "CREATE TABLE orders (\n    id integer,\n    total integer\n);\n";
    private static final String REFUNDS = "CREATE TABLE refunds (total integer);\n";

    private Path folder;

    @BeforeEach
    void openThreeFiles() throws IOException {
        folder = Files.createDirectories(temporary.resolve("project"));
        Files.writeString(folder.resolve("code.sql"), COUNT);
        Files.writeString(folder.resolve("orders.sql"), ORDERS);
        Files.writeString(folder.resolve("refunds.sql"), REFUNDS);
        open(folder);
        awaitText("Tables");
    }

    @Test
    void textIsFoundAndReplacedInAllFilesAsOneUndo() {
        run("Find in Files…");
        type("find-in-files", "TOTAL");
        awaitText("3 found in 3 files");
        clickOn((Node node) -> String.valueOf(node.getAccessibleText()).startsWith("Line 3: total"));
        await(
                "the match in the editor",
                () -> editor().getText().equals(ORDERS) && editor().getCurrentParagraph() == 2);

        run("Replace in Files…");
        type("replace-in-files", "amount");
        awaitText("total amount");
        pressButton("Replace in all files");
        assertThat(texts()).allMatch(text -> text.contains("amount") && !text.contains("total"));
        awaitText("No matches");

        run("Undo");
        assertThat(texts()).containsExactly(COUNT, ORDERS, REFUNDS);
    }

    @Test
    void aClickWithControlGoesToTheDeclaration() {
        int offset = COUNT.indexOf("total") + 1;
        Bounds letter = fromFx(
                () -> editor().getCharacterBoundsOnScreen(offset, offset + 1).orElseThrow());

        press(KeyCode.CONTROL).clickOn(letter.getCenterX(), letter.getCenterY()).release(KeyCode.CONTROL);

        await(
                "the column",
                () -> editor().getText().equals(ORDERS) && editor().getCaretPosition() == ORDERS.indexOf("total"));
    }

    @Test
    void aColumnIsListedAndRenamedInARoutineAfterAPreview() {
        caretAfter("sum(to");
        run("Find Usages");
        awaitText("Usages of column public.orders.total");
        awaitText("1 use in 1 file");

        dialogs.answer("Amount");
        run("Rename…");
        awaitText("It changes 3 lines in 2 files.");
        assertThat(texts()).containsExactly(COUNT, ORDERS, REFUNDS);
        pressButton("Rename");
        assertThat(texts())
                .containsExactly(
                        COUNT.replace("total", "amount"),
                        ORDERS.replace("    total", "    -- pista:renamed-from total\n    amount"),
                        REFUNDS);

        run("Undo");
        assertThat(texts()).containsExactly(COUNT, ORDERS, REFUNDS);
    }

    @Test
    void aPreviewIsNotAppliedToFilesThatHaveMovedOn() {
        caretAfter("FROM ord");
        dialogs.answer("sales");
        run("Rename…");
        awaitText("It changes");
        setText("-- Mine\n" + COUNT);

        pressButton("Rename");

        awaitText("the files have been edited since the preview");
        assertThat(texts()).containsExactly("-- Mine\n" + COUNT, ORDERS, REFUNDS);
    }

    @Test
    void theTreesRenameDeleteAndReveal() {
        dialogs.answer("orders.sql");
        choose("refunds.sql", "Rename…");
        await("the refusal", () -> !shell().services().errors().reports().isEmpty());
        assertThat(takeErrors()).singleElement().asString().contains("orders.sql exists already");

        dialogs.answer("back/returns");
        choose("refunds.sql", "Rename…");
        awaitText("Renamed refunds.sql to back/returns.sql");
        assertThat(folder.resolve("back/returns.sql")).hasContent(REFUNDS);

        choose("back", "Reveal in File Manager");
        await("the file manager", () -> dialogs.asked().contains("Reveal " + folder.resolve("back")));

        dialogs.answer("Delete");
        choose("back", "Delete…");
        awaitText("Deleted 1 file in back");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("code.sql", "orders.sql");

        await("the outline", () -> !visibleText().contains("\nrefunds\n"));
        choose("orders", "Delete…");
        pressButton("Delete");
        assertThat(texts().get(1)).isBlank();
    }

    @Test
    void goToLineAndNextPaneTakeTheKeyboardAlong() {
        run("Problems");
        dialogs.answer("2");
        run("Line…");
        write("x");
        assertThat(text()).isEqualTo(COUNT + "x");

        push(KeyCode.F6);
        await("the side pane", () -> !editor().isFocused());
        push(KeyCode.F6).push(KeyCode.F6);
        await("the editor again", () -> editor().isFocused());
    }

    @Test
    void theToolbarFitsTheNarrowestWindow() {
        SavedConnection saved = SavedConnection.of("Billing in the second region", Environment.DEVELOPMENT, "");
        onFx(() -> {
            workbench().connections().addTemporary(new ActiveConnection(saved, TestPostgres.target()));
            workbench().connections().activate(saved);
        });
        awaitText("Apply to development");

        // The headless screen cannot draw a window that grows.
        for (double width :
                List.of(1400.0, 1260.0, 1160.0, fromFx(() -> shell().stage().getMinWidth()))) {
            onFx(() -> shell().stage().setWidth(width));
            await("the new width", () -> shell().stage().getScene().getWidth() == width);
            assertThat(fromFx(() -> {
                        Region toolbar = lookup(".main-toolbar").query();
                        toolbar.applyCss();
                        return toolbar.minWidth(-1);
                    }))
                    .isLessThanOrEqualTo(width);
        }
    }

    private void choose(String row, String item) {
        Node name = lookup(".navigator .row").lookup(row).query();
        clickOn(name, MouseButton.SECONDARY);
        // A headless screen does not ask for the menu by itself.
        onFx(() -> name.getScene()
                .getFocusOwner()
                .fireEvent(new ContextMenuEvent(ContextMenuEvent.CONTEXT_MENU_REQUESTED, 0, 0, 100, 100, false, null)));
        awaitText(item);
        clickOn(lookup(".context-menu").lookup(item).<Node>query());
    }

    private void type(String id, String text) {
        await("the field " + id, () -> lookup("#" + id).tryQuery().isPresent());
        onFx(() -> lookup("#" + id).queryAs(TextInputControl.class).setText(text));
    }

    private List<String> texts() {
        return fromFx(
                () -> workspace().documents().all().stream().map(Document::text).toList());
    }
}
