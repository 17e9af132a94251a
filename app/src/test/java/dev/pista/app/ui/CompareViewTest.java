package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.PasswordSource;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Document;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.function.Predicate;
import javafx.scene.Node;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.CheckBox;
import javafx.scene.control.MenuButton;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The Compare view on two real databases, and on files. */
class CompareViewTest extends DiagramTestBase {
    private static final String STAGING = """
            CREATE TABLE coupons (code text PRIMARY KEY);
            CREATE TABLE orders (id int, total bigint, coupon text REFERENCES coupons);
            COMMENT ON TABLE orders IS 'What was bought';
            """;

    private TestDatabase staging;

    @BeforeEach
    void createDrift() {
        staging = TestPostgres.create(STAGING);
        database.execute("CREATE INDEX hotfix ON orders (id)");
        add(SavedConnection.of("Next", Environment.DEVELOPMENT, ""), staging);
        add(SavedConnection.of("Live", Environment.STAGING, ""), database);
        onFx(() -> shell().show(Shell.View.COMPARE));
    }

    @AfterEach
    void dropStaging() {
        staging.close();
    }

    @Test
    void aTickedSubsetIsSyncedWithWhatItNeedsAndTheRestStays() throws IOException {
        compare("Next", "Live");
        awaitText("6 differences");
        awaitText("+ 3 added");
        tick("orders_coupon_fkey");
        awaitText("Pulled in: ");
        awaitText("SHARE ROW EXCLUSIVE");
        assertThat(saved("sync.sql", "Save the Sync as a Script…"))
                .content()
                .contains("CREATE TABLE public.coupons", "ADD COLUMN coupon text")
                .doesNotContain("hotfix", "bigint", "COMMENT");

        run("Apply the Sync");
        awaitText("Applied 3 steps");
        awaitText("3 differences");
        assertThat(columns()).containsExactly("id", "total", "coupon");
        assertThat(
                        database.query(
                                "SELECT pg_typeof(total), to_regclass('hotfix'), obj_description('orders'::regclass) FROM orders LIMIT 1"))
                .containsExactly("integer|hotfix|");
    }

    @Test
    void swappingForgetsTheTicksAndLosingDataNeedsConsentByName() {
        compare("Next", "Live");
        tick("coupon");
        awaitText("Sync 1 ticked difference");
        run("Swap Source and Target");
        awaitText("− 3 removed");
        assertThat(fromFx(WorkbenchTestBase::visibleText)).doesNotContain("ticked difference");

        tick("coupon");
        awaitText("1 loses data");
        run("Apply the Sync");
        assertThat(dialogs.asked()).last().asString().contains("Discard data in Next?", "column public.orders.coupon");
        assertThat(staging.query("SELECT count(coupon) FROM orders")).containsExactly("0");
    }

    @Test
    void hiddenDifferencesAreCountedSavedAndKeptOutOfTheScriptAndTheReport() throws IOException {
        compare("Next", "Live");
        awaitText("6 differences");
        run("Tick or Untick All");
        awaitText("Sync 6 ticked differences");
        run("Hide and Pair…");
        fill("compare-names", "/(/");
        press("OK");
        awaitText("invalid pattern /(/");
        fill("compare-names", "hot*");
        press("Comments");
        press("OK");
        awaitText("2 hidden");
        awaitText("Sync 4 ticked differences");
        assertThat(saved("sync.sql", "Save the Sync as a Script…"))
                .content()
                .contains("bigint")
                .doesNotContain("hotfix", "COMMENT");
        assertThat(saved("report.html", "Export a Report…"))
                .content()
                .contains("coupons", "2 differences hidden")
                .doesNotContain("hotfix", "What was bought");
        assertThat(directories().config().resolve("compare.json"))
                .content()
                .contains("\"version\" : 1", "COMMENT", "hot*");
    }

    @Test
    void keysStepThroughTheDifferencesAndTheDiagramLeadsToThem() throws IOException {
        compare("Next", "Live");
        awaitText("Target: Live (not there)");
        run("Previous Difference");
        awaitText("CREATE INDEX hotfix ON public.orders");
        run("Next Difference");
        awaitText("Target: Live (not there)");

        run("Show the Diagram");
        await("the diagram", () -> !isOff("Export the Diagram…"));
        assertThat(ImageIO.read(saved("diagram.png", "Export the Diagram…").toFile())
                        .getWidth())
                .isGreaterThan(1000);
        clickName("public.orders.total");
        awaitText("total bigint,");

        fill("compare-search", "nothing like it");
        awaitText("No name matches");
    }

    @Test
    void aTableThatIsCopiedIntoASplitProjectGetsItsOwnFile() throws IOException {
        Path folder = Files.createDirectories(temporary.resolve("project"));
        Files.writeString(folder.resolve("public.other.sql"), "CREATE TABLE other ();\n");
        open(folder);
        compare("Project files", "Live");
        tick("orders");
        dialogs.answer("From target");

        run("Copy into the Files…");

        awaitText("Copied into public.orders.sql");
        assertThat(fromFx(() -> workspace()
                        .documents()
                        .named("public.orders.sql")
                        .orElseThrow()
                        .text()))
                .startsWith("CREATE TABLE public.orders");
    }

    @Test
    void aHotfixIsCopiedIntoTheFilesAndAnEditWithdrawsApply() throws IOException {
        Path file = openProject(WITH_NOTE);
        compare("Project files", "Live");
        awaitText("2 differences");
        tick("hotfix");
        dialogs.answer("From target");
        run("Copy into the Files…");
        awaitText("\n1 difference\n");
        Document document = fromFx(() -> workspace().documents().all().get(0));
        assertThat(fromFx(() -> document.text())).startsWith(WITH_NOTE).contains("CREATE INDEX hotfix");
        assertThat(file).hasContent(WITH_NOTE);

        tick("note");
        await("Apply to be on", () -> !isOff("Apply the Sync"));
        onFx(() -> document.setText(ORDERS));
        awaitText("Compare again to apply");
        assertThat(isOff("Apply the Sync")).isTrue();
    }

    @Test
    void filesAreComparedWithThemselvesAtARevision() throws Exception {
        Path file = openProject(ORDERS);
        for (String command : List.of(
                "init -q",
                "add .",
                "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm first")) {
            assertThat(new ProcessBuilder(("git " + command).split(" ", -1))
                            .directory(file.getParent().toFile())
                            .start()
                            .waitFor())
                    .isZero();
        }
        onFx(() -> workspace().documents().all().get(0).setText(WITH_NOTE));
        dialogs.answer("nowhere");
        compare("Project files", "Files at a git revision…");
        awaitText("Files at nowhere: cannot read revision nowhere");
        dialogs.answer("HEAD");
        compare("Project files", "Files at a git revision…");
        tick("note");
        awaitText(ADD_NOTE);
        awaitText("The target is files");
    }

    @Test
    void cancelEndsAWaitForALockAndAReadOnlyTargetIsNeverAppliedTo() {
        // The server locks a table only to print one of its expressions.
        database.execute("ALTER TABLE orders ADD CHECK (total > 0)");
        Connection holder = rival("BEGIN; LOCK orders");
        add(
                new SavedConnection(
                        "guarded", "Guarded", Environment.STAGING, "", PasswordSource.LIKE_PSQL, "", true, false),
                database);
        compare("Next", "Guarded");
        awaitText("Next: Read ");
        awaitText("Guarded: Reading the catalog");
        database.await("SELECT count(*) > 0 FROM pg_locks WHERE NOT granted AND relation = 'orders'::regclass");
        run("Cancel Comparing");
        awaitText("What would make Guarded match Next?");
        database.await("SELECT count(*) = 0 FROM pg_locks WHERE NOT granted AND relation = 'orders'::regclass");

        TestDatabase.execute(holder, "ROLLBACK");
        run("Compare Now");
        tick("total");
        awaitText("Guarded is marked read-only");
        assertThat(isOff("Apply the Sync")).isTrue();
    }

    @Test
    void aSyncFromFilesHonoursTheirRefusedHazards() throws IOException {
        openProject("-- pista:refuse-hazard rewrite\n" + ORDERS.replace("total int", "total bigint"));
        compare("Project files", "Live");
        tick("total");
        awaitText("1 statement refused by -- pista:refuse-hazard");
        assertThat(isOff("Apply the Sync")).isTrue();
    }

    @Test
    void aKnownFailureStopsASyncWithTheSameStep() throws IOException {
        plan(NOT_NULL);
        run("Edit");
        run("Preflight with Rows");
        awaitText("Known failure");
        onFx(() -> shell().show(Shell.View.COMPARE));
        compare("Project files", "Live");
        tick("total");
        await("Apply to be on", () -> !isOff("Apply the Sync"));
        run("Apply the Sync");

        assertThat(dialogs.asked()).last().asString().contains("Step 1 would fail");
        assertThat(records()).isEmpty();
    }

    @Test
    void aTickForAnAddedColumnNeverComesToMeanItsDrop() throws IOException {
        String other = "CREATE TABLE tags (name text);";
        openProject(WITH_NOTE + other);
        compare("Project files", "Live");
        tick("note");
        tick("tags");
        awaitText("Sync 2 ticked differences");

        database.execute(ADD_NOTE);
        onFx(() -> workspace().documents().all().get(0).setText(ORDERS + other));
        run("Compare Now");
        awaitText("What differs has changed for column public.orders.note, so its tick was cleared.");
        awaitText("Sync 1 ticked difference");
        assertThat(saved("sync.sql", "Save the Sync as a Script…"))
                .content()
                .contains("SET lock_timeout = '500ms';", "tags")
                .doesNotContain("DROP");
    }

    @Test
    void aLossThatLooksLikeARenameIsCalledSo() {
        staging.execute("DROP TABLE orders, coupons; CREATE TABLE orders (id int, totals int)");
        compare("Next", "Live");
        awaitText("3 differences");
        run("Tick or Untick All");
        awaitText("Not ticked, because that would discard data");
        tick("total");
        await("Apply to be on", () -> !isOff("Apply the Sync"));
        run("Apply the Sync");

        assertThat(dialogs.asked())
                .last()
                .asString()
                .contains("orders.total, which looks as if it was renamed to totals");
    }

    @Test
    void aTickIsNoLeaveToRoundValues() throws IOException {
        database.execute("ALTER TABLE orders ALTER total TYPE numeric; UPDATE orders SET total = 1.25");
        compare("Next", "Live");
        tick("total");
        awaitText("Checks the rows first");
        press("Allow rounding");
        awaitText("can be rounded");

        tick("coupons");
        awaitText("Checks the rows first");
    }

    private void add(SavedConnection saved, TestDatabase where) {
        onFx(() -> workbench().connections().addTemporary(new ActiveConnection(saved, where.target())));
    }

    private void compare(String source, String target) {
        pick("#compare-source", source);
        pick("#compare-target", target);
        onFx(() -> lookup("#compare").queryButton().fire());
    }

    private void pick(String picker, String name) {
        onFx(() -> {
            MenuButton button = lookup(picker).queryAs(MenuButton.class);
            button.show();
            button.hide();
            button.getItems().stream()
                    .filter(item -> item.getGraphic() != null
                            && item.getGraphic().getAccessibleText().contains(name))
                    .findFirst()
                    .orElseThrow()
                    .fire();
        });
    }

    private void tick(String name) {
        Predicate<Node> isBox = node -> node instanceof CheckBox
                && ("Sync " + name).equals(node.getAccessibleText())
                && node.getParent().getParent() != null
                && node.getParent().getParent().isVisible();
        await("the row " + name, () -> lookup(isBox).tryQuery().isPresent());
        onFx(() -> lookup(isBox).queryAs(CheckBox.class).fire());
    }

    private void press(String label) {
        onFx(() -> lookup((Node node) -> node instanceof ButtonBase button && label.equals(button.getText()))
                .queryAs(ButtonBase.class)
                .fire());
    }

    private Path saved(String name, String command) {
        Path file = temporary.resolve(name);
        await(command + " to be on", () -> !isOff(command));
        dialogs.answer(file);
        run(command);
        await(name, () -> Files.exists(file));
        return file;
    }
}
