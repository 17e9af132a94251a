package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.PasswordSource;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.engine.apply.ApplyOptions.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

/** What Apply runs, and what it refuses to. */
class ApplyTest extends ApplyTestBase {
    @Test
    void whatIsTypedIsPlannedAndAppliedInOneClick() throws IOException {
        plan(ORDERS);
        assertThat(isOff("Apply")).isTrue();

        caretAfter("total int");
        write(", note");
        assertThat(isOff("Apply")).isTrue();
        write(" text");
        assertThat(statements()).containsExactly(ADD_NOTE);
        doubleClickOn("#apply");

        awaitText("Applied 1 step");
        awaitText("Shop matches the files");
        assertThat(columns()).containsExactly("id", "total", "note");
        assertThat(records()).hasSize(1);
        assertThat(dialogs.asked()).isEmpty();

        run("Disconnect");
        await("the outcome to go with its database", () -> !visibleText().contains("Applied"));
    }

    @Test
    void productionTakesItsTypedName() throws IOException {
        openProject(WITH_NOTE);
        database.execute("CREATE PUBLICATION feed FOR TABLE orders");
        use(SavedConnection.of("Live", Environment.PRODUCTION, ""), database.target());

        apply();
        awaitText("Apply 1 step to production?");
        awaitText("Subscribers get no DDL");
        fill("typed-database", "Live");
        assertThat(fromFx(() -> lookup("#confirm-production").query().isDisabled()))
                .isTrue();
        pressButton("Cancel");
        await("Apply to be on again", () -> !isOff("Apply"));
        assertThat(records()).isEmpty();

        apply();
        fill("typed-database", database.target().database());
        clickOn("#typed-database").push(KeyCode.ENTER);
        awaitText("Applied 1 step");
        assertThat(columns()).contains("note");
    }

    @Test
    void aPlanThatDiffersUnderTheLockWaitsForANewReview() throws IOException, SQLException {
        plan("CREATE TABLE orders (id int, total int, note text, paid date);");
        Connection other = rival(APPLY_LOCK);
        apply();
        awaitText("Waiting for another apply");

        database.execute(ADD_NOTE);
        other.close();
        awaitText("The database has changed since the review");
        awaitText("Review the new plan\n");
        assertThat(columns()).doesNotContain("paid");
        assertThat(isOff("Apply")).as("while the new plan is out of sight").isTrue();

        pressButton("Review the new plan");
        assertThat(statements()).containsExactly("ALTER TABLE public.orders ADD COLUMN paid date;");
        apply();
        awaitText("Applied 1 step");
    }

    @Test
    void aFailedIndexBuildIsReportedAndRepaired() throws IOException {
        plan(WITH_NOTE + "CREATE UNIQUE INDEX CONCURRENTLY by_total ON orders (total);");
        apply();
        awaitText("1 committed, 1 rolled back");
        awaitText("Key (total)=(10) is duplicated");
        awaitText("Left behind: index public.by_total is invalid");

        database.execute("DELETE FROM orders WHERE id = 2");
        pressButton("Review the new plan");
        apply();
        awaitText("Applied 2 steps");
        assertThat(database.query("SELECT indisvalid FROM pg_index WHERE indrelid = 'orders'::regclass"))
                .containsExactly("t");
    }

    @Test
    void oneTransactionShowsHeldLocksAndRollsBackWhole() throws IOException {
        plan(WITH_NOTE + "CREATE UNIQUE INDEX by_total ON orders (total);", "with-tx: true");
        awaitText("still held from earlier steps on public.orders");

        apply();
        awaitText("Nothing was changed · 2 rolled back");
        awaitText("still held from earlier steps on public.orders");
        assertThat(columns()).doesNotContain("note");

        setText(ORDERS + "CREATE INDEX CONCURRENTLY by_total ON orders (total);");
        awaitText("The apply options ask for one transaction");
        assertThat(isOff("Apply")).isTrue();
    }

    @Test
    void aReadOnlyConnectionAndAPoolerPlanButDoNotApply() throws IOException {
        openProject(WITH_NOTE);

        use(declared("Replica", true, false), database.target().withReadOnly(true));
        awaitText("Replica is marked read-only");
        assertThat(isOff("Apply")).isTrue();

        use(declared("Pool", false, true), database.target());
        awaitText("Pool is a transaction pooler. Apply needs a direct connection");
        assertThat(isOff("Apply")).isTrue();
    }

    @Test
    void anExecuteStatementWhoseCheckTheRunMakesTrueRunsAndIsShown() throws IOException {
        plan(WITH_NOTE + """
                -- pista:execute SELECT count(*) = 1 FROM pg_attribute WHERE attrelid = 'orders'::regclass AND attname = 'note'
                UPDATE orders SET note = 'none';
                """);
        assertThat(statements()).containsExactly(ADD_NOTE);
        apply();
        awaitText("Applied 2 steps");
        assertThat(database.query("SELECT DISTINCT note FROM orders")).containsExactly("none");
    }

    @Test
    void missingOwnershipStopsTheRunBeforeItsFirstStep() throws IOException {
        database.execute("CREATE ROLE window_guest; GRANT CREATE ON SCHEMA public TO window_guest");
        openProject("CREATE TABLE added (id int);" + WITH_NOTE);
        use(SavedConnection.of("Guest", Environment.STAGING, ""), database.targetAs("window_guest"));

        apply();
        awaitText("window_guest does not own table public.orders");
        assertThat(database.holds("SELECT to_regclass('added') IS NULL")).isTrue();
    }

    @Test
    void optionsAreCheckedSavedAndUsed() throws IOException {
        plan(WITH_NOTE, "# Ours.", "force-index-concurrently: true");
        Path config = temporary.resolve("project/pista.yml");

        run("Apply Options…");
        fill("option-lock-timeout", "soon");
        pressButton("Save to pista.yml");
        awaitText("--lock-timeout: ");

        fill("option-lock-timeout", "100ms");
        fill("option-lock-retries", "0");
        choose(Transaction.REQUIRED);
        pressButton("Save to pista.yml");
        awaitText("--with-tx and --force-index-concurrently can't be used together");

        choose(Transaction.PER_STATEMENT);
        pressButton("Save to pista.yml");
        await("the file", () -> Files.readString(config).contains("lock-timeout: 100ms"));
        assertThat(config).content().contains("# Ours.", "force-index-concurrently: true", "lock-retries: 0");

        await(
                "the project",
                () -> workspace().projectProperty().get().config().keys().size() > 1);
        rival(OPEN_READ);
        apply();
        awaitText("canceling statement due to lock timeout");
    }

    @Test
    void roundingTakesLeaveForThatOneConversion() throws IOException {
        database.execute("ALTER TABLE orders ALTER total TYPE numeric(12,4); UPDATE orders SET total = 1.2345");
        plan(ORDERS.replace("total int", "total numeric(12,2)"));
        awaitText("Checks the rows first");
        pressButton("Allow rounding");
        awaitText("Don't round");

        setText(ORDERS.replace("total int", "total numeric(12,1)"));
        awaitText("Checks the rows first");
        apply();
        awaitText("Nothing was changed");
        assertThat(database.query("SELECT DISTINCT total FROM orders")).containsExactly("1.2345");

        awaitPlan();
        run("Next Step");
        pressButton("Allow rounding");
        apply();
        awaitText("Applied 1 step");
        assertThat(database.query("SELECT DISTINCT total FROM orders")).containsExactly("1.2");
    }

    @Test
    void theLineThatBindsAConversionIsWrittenInOneClick() throws IOException {
        String column = "    -- pista:retype-using total * 100\n%s    total bigint\n";
        plan(ORDERS);
        setText("CREATE TABLE orders (\n    id int,\n" + column.formatted("") + ");");
        pressButton("Write the line");

        assertThat(text()).contains(column.formatted("    -- pista:retype-from integer\n"));
        assertThat(statements()).singleElement().asString().contains("USING total * 100");
    }

    private void choose(Transaction transaction) {
        onFx(() -> lookup("#option-transactions").<Transaction>queryComboBox().setValue(transaction));
    }

    private static SavedConnection declared(String name, boolean readOnly, boolean pooler) {
        return new SavedConnection(name, name, Environment.STAGING, "", PasswordSource.LIKE_PSQL, "", readOnly, pooler);
    }
}
