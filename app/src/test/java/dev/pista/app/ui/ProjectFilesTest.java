package dev.pista.app.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pista.app.ui.services.Errors;
import dev.pista.app.ui.services.Settings;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Name;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.workflow.project.NewProject;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javafx.application.Platform;
import org.junit.jupiter.api.Test;

/** Nothing of the user's is lost or written over, whatever happens to the disk or the window. */
class ProjectFilesTest extends EditingTestBase {
    private static final String ONE = "CREATE TABLE one ();\n";
    private static final String MINE = "CREATE TABLE mine ();\n";
    private static final String THEIRS = "CREATE TABLE theirs (id int);\n";

    private void awaitError(String title) {
        awaitText(title);
        assertThat(takeErrors()).extracting(Errors.Report::title).containsExactly(title);
    }

    /** Closes the window without asking anything, and opens another. */
    private void restart() throws Exception {
        closeWindow();
        openWindow();
    }

    @Test
    void savingKeepsLineEndingsAndTheByteOrderMark() throws IOException {
        Path file = openProject("\uFEFF-- one\r\n");
        onFx(() -> editor().appendText("-- two\n"));
        run("Save");
        awaitText("Saved schema.sql");
        assertThat(Files.readString(file)).isEqualTo("\uFEFF-- one\r\n-- two\r\n");
    }

    @Test
    void aChangeOnDiskIsFollowedUnlessThereAreEdits() throws IOException {
        Path file = openProject(ONE);
        AtomicFiles.write(file, THEIRS);
        await("their text", () -> editor().getText().equals(THEIRS));

        setText(MINE);
        AtomicFiles.write(file, ONE);
        run("Save");
        awaitText("Could not save schema.sql");
        awaitText("This file changed on disk");
        assertThat(text()).isEqualTo(MINE);
        assertThat(file).hasContent(ONE);

        pressButton("Keep my edits");
        run("Save");
        awaitText("Saved schema.sql");
        assertThat(file).hasContent(MINE);
        assertThat(takeErrors()).as("the failure of the earlier save").isEmpty();
    }

    @Test
    void editsOutliveTheirFile() throws IOException {
        Path file = openProject(ONE);
        setText(MINE);
        Files.delete(file);
        pressButton("Save it again");
        await("the save", () -> workspace().documents().unsaved().isEmpty());
        assertThat(file).hasContent(MINE);
    }

    @Test
    void aFailedSaveKeepsTheEditsAndTheWindow() throws IOException {
        Path file = openProject(ONE);
        setText(MINE);
        // Permissions would not stop root; a file in the place of the folder stops anyone.
        Files.delete(file);
        Files.delete(file.getParent());
        Files.createFile(file.getParent());

        dialogs.answer("Save");
        onFx(shell()::requestClose);
        awaitError("Could not save schema.sql");
        assertThat(shell().stage().isShowing()).isTrue();
        assertThat(text()).isEqualTo(MINE);

        Path copy = temporary.resolve("copy.sql");
        dialogs.answer(copy);
        run("Save a Copy…");
        await("the copy", () -> Files.exists(copy));
        assertThat(copy).hasContent(MINE);
    }

    @Test
    void closingAsksAndSaves() throws IOException {
        Path file = openProject(ONE);
        setText(MINE);
        onFx(shell()::requestClose);
        assertThat(shell().stage().isShowing()).isTrue();

        dialogs.answer("Save");
        onFx(shell()::requestClose);
        await("the window to close", () -> !shell().stage().isShowing());
        assertThat(file).hasContent(MINE);
    }

    @Test
    void tabsThemeAndUnsavedTextComeBack() throws Exception {
        Path file = openProject(ONE);
        dialogs.answer("tables/second");
        run("New File…");
        await("its tab", () -> editor().getText().equals(NewProject.FIRST_LINE));
        setText(MINE);
        run("Larger Text");
        onFx(() -> shell().stage().setWidth(1111));
        await("the new width", () -> shell().stage().getScene().getWidth() == 1111);

        restart();
        open(file.getParent());
        assertThat(text()).isEqualTo(MINE);
        awaitText("second.sql •");
        assertThat(fromFx(() -> lookup(".sql-editor").queryAll().size())).isEqualTo(2);
        assertThat(shell().stage().getScene().getWidth()).isEqualTo(1111);
        assertThat(shell().services().settings().get().fontSize()).isEqualTo(Settings.DEFAULT_FONT_SIZE + 1);
        assertThat(file.resolveSibling("tables/second.sql")).hasContent(NewProject.FIRST_LINE);
    }

    @Test
    void aDraftOfVersionOneComesBackWithoutHidingALaterChange() throws IOException {
        Path left = Files.createDirectories(directories().data().resolve("unsaved/crashed"));
        try (InputStream sample = getClass().getResourceAsStream("draft-v1.json")) {
            String project = new ObjectMapper()
                    .writeValueAsString(temporary.resolve("project").toString());
            Files.writeString(
                    left.resolve("draft.json"),
                    new String(sample.readAllBytes(), UTF_8).replace("\"/srv/shop\"", project));
        }
        openProject(THEIRS);
        assertThat(text()).isEqualTo(MINE);
        awaitText("This file changed on disk");
    }

    @Test
    void aSecondWindowLeavesTheFirstOnesDraftsAlone() throws IOException {
        Path file = openProject(ONE);
        setText(MINE);
        await("the draft", () -> drafts() == 1);

        Workspace second = fromFx(() -> new Workspace(shell().services()));
        onFx(() -> second.open(file.getParent()));
        await("the second window", () -> !second.documents().all().isEmpty());
        assertThat(fromFx(() -> second.documents().sources().get(0).text())).isEqualTo(ONE);
        onFx(second::close);
        assertThat(drafts()).isEqualTo(1);

        run("Save");
        await("the draft to go", () -> drafts() == 0);
    }

    private long drafts() throws IOException {
        Path root = directories().data().resolve("unsaved");
        File[] windows = requireNonNullElse(root.toFile().listFiles(), new File[0]);
        return Stream.of(windows)
                .flatMap(window -> Stream.of(window.list()))
                .filter(name -> name.endsWith(".json"))
                .count();
    }

    @Test
    void anUnexpectedExceptionIsShownAndLoggedWithoutSecrets() throws IOException {
        openProject(ONE);
        setText(MINE);
        shell().services().errors().addSecret("hunter2");
        Platform.runLater(() -> {
            throw new IllegalStateException("boom hunter2 postgres://app:s3cr@t@db/shop password='a b'");
        });
        awaitText("boom *** postgres://app:***@db/shop password=***");
        assertThat(takeErrors())
                .singleElement()
                .extracting(Errors.Report::trace)
                .asString()
                .contains("ProjectFilesTest");

        Path log = directories().data().resolve("errors.log");
        await("the log", () -> Files.exists(log) && Files.readString(log).contains("boom"));
        assertThat(log).content().doesNotContain("hunter2", "s3cr", "a b");
        assertThat(text()).isEqualTo(MINE);
    }

    private boolean declares(String table) {
        return workspace().analysisProperty().get().declarations().schema().table(new Name("public", table)) != null;
    }

    @Test
    void anIncludedFileIsReadWithItsEditsAndFollowedOnDisk() throws IOException {
        Path part = openProject("\\ir part.inc\n").resolveSibling("part.inc");
        await("the error", () -> !workspace().analysisProperty().get().errors().isEmpty());
        AtomicFiles.write(part, ONE);
        await("the new file", () -> declares("one"));
        AtomicFiles.write(part, THEIRS);
        await("the change on disk", () -> declares("theirs"));
        onFx(() -> workspace().documents().named("part.inc").orElseThrow().setText(MINE));
        await("the unsaved text", () -> declares("mine"));
    }

    @Test
    void aCarriageReturnInALiteralOutlivesAnEditACrashAndASave() throws Exception {
        String stored = "CREATE TYPE e AS ENUM ('a\r\nb');\n";
        Path file = openProject(stored);
        onFx(() -> editor().appendText(ONE));
        restart();
        onFx(() -> workspace().open(file.getParent()));
        await("the recovered text", () -> declares("one"));
        assertThat(workspace().knownSchema().all(EnumType.class).get(0).values())
                .containsExactly("a\r\nb");
        run("Save");
        awaitText("Saved schema.sql");
        assertThat(Files.readString(file)).isEqualTo(stored + ONE);
    }
}
