package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.apply.history.RolloutRecord;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Button;
import org.junit.jupiter.api.Test;

class EnvironmentsViewTest extends ApplyTestBase {
    private static final String INDEXED = WITH_NOTE + "CREATE INDEX by_total ON orders (total);\n";
    private static final String FILE = """
            format-version: 1
            lock-timeout: 1h
            environments:
              staging:
                connection: Shop
              production:
                after: staging
                connection: Shop
                tenants: t_*
            """;

    private Path project() {
        return temporary.resolve("project");
    }

    private void openEnvironments(String sql, String yaml, String... tenants) throws IOException {
        for (String tenant : tenants) {
            database.execute("CREATE SCHEMA " + tenant + "; SET search_path = " + tenant + ";" + ORDERS);
        }
        Files.writeString(Files.createDirectories(project()).resolve("pista.yml"), yaml);
        openProject(sql);
        onFx(() -> workbench()
                .connections()
                .addTemporary(
                        new ActiveConnection(SavedConnection.of("Shop", Environment.STAGING, ""), database.target())));
        run("Environments");
    }

    /** The button opens a dialog and waits for it. */
    private void pressLater(String label) {
        await(
                "the button " + label,
                () -> lookup(label).queryAll().stream().anyMatch(node -> node instanceof Button && !node.isDisabled()));
        Platform.runLater(() -> lookup(label).queryAll().stream()
                .filter(Button.class::isInstance)
                .findFirst()
                .map(Button.class::cast)
                .orElseThrow()
                .fire());
    }

    @Test
    void aChangeIsPromotedFromStagingToTheTenants() throws IOException {
        database.execute("ANALYZE orders");
        openEnvironments(INDEXED, FILE, "t_a", "t_b", "t_c");
        database.execute("ALTER TABLE t_c.orders ALTER id TYPE smallint; ANALYZE t_a.orders, t_b.orders, t_c.orders");
        run("Refresh the Environments");
        awaitText("2 tenants");
        awaitText("Last looked at");
        pressButton("Promote to production…");
        awaitText("production comes after staging, which is not current");
        assertThat(fromFx(() -> lookup("Roll out to 3 targets").query().isDisabled()))
                .isTrue();

        onFx(() -> lookup((Node node) -> "Back to the environments".equals(node.getAccessibleText()))
                .queryButton()
                .fire());
        pressButton("Plan for staging…");
        pressButton("Roll out to 1 target");
        awaitText("Rolled out to staging");

        onFx(() -> lookup((Node node) -> "Back to the environments".equals(node.getAccessibleText()))
                .queryButton()
                .fire());
        awaitText("1 current");
        pressButton("Promote to production…");
        awaitText("Every step has run on staging.");
        awaitText(
                "May take under 1 s, from the same step on " + database.target().database());
        pressLater("Roll out to 3 targets");
        awaitText("/t_c: History has no run on staging of 1 step.");
        awaitText("Scans, rewrites and index builds may take under 1 s");
        assertThat(fromFx(() -> lookup("#confirm-production").query().isDisabled()))
                .isTrue();
        fill("typed-environment", "production");
        pressButton("Apply to production");
        awaitText("Rolled out to production");
        assertThat(database.query("SELECT schemaname FROM pg_indexes WHERE indexname = 'by_total' ORDER BY 1"))
                .containsExactly("public", "t_a", "t_b", "t_c");
        assertThat(new History(historyFolder()).list().items())
                .extracting(item -> ((RolloutRecord) item).lines().size())
                .containsExactly(3, 1);
    }

    @Test
    void aRolloutShowsItsWaitsAndCanBeCancelled() throws IOException {
        openEnvironments(
                WITH_NOTE, "lock-timeout: 1h\nenvironments: {all: {connection: Shop, tenants: t_*}}", "t_a", "t_b");
        rival("BEGIN; SELECT count(*) FROM t_a.orders");
        pressButton("Plan for all…");
        pressButton("Roll out to 2 targets");
        awaitText("is waiting for a lock on t_a.orders");
        awaitText("End session");
        pressButton("Cancel rollout");
        awaitText("1 cancelled, 1 not started");
        assertNothingWaits();
    }

    @Test
    void aTenantsHotfixIsTakenIntoTheFilesThroughCompare() throws IOException {
        database.execute(
                "CREATE SCHEMA t_b; SET search_path = t_b;" + ORDERS + "CREATE INDEX hotfix ON orders (total)");
        openEnvironments(ORDERS, FILE, "t_a");
        awaitText("extra index hotfix");
        onFx(() -> lookup((Node node) -> node instanceof Button button && "Compare".equals(button.getText()))
                .queryButton()
                .fire());
        await(
                "the comparison",
                () -> !command("Copy into the Files…").disabledProperty().get());
        dialogs.answer("From target");
        run("Copy into the Files…");
        await("the edit", () -> workspace().documents().sources().get(0).text().contains("hotfix"));
        assertThat(fromFx(() -> workspace().documents().sources().get(0).text()))
                .contains("hotfix ON orders ");
        run("Environments");
        awaitText("missing index hotfix");
    }

    @Test
    void nothingThatTheFileNamesIsTouchedUntilTheUserAgrees() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            String address = "host=127.0.0.1 port=" + server.getLocalPort();
            openEnvironments(
                    ORDERS,
                    "environments: {own: {connection: Shop}, other: {conn-string: " + address + ", connection: Gone}}");
            awaitText("Connect to these?\n" + address + "\nthe saved connection Gone");
            awaitText("Last looked at");
            server.setSoTimeout(50);
            assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);

            pressButton("Connect to other");
            server.setSoTimeout(60_000);
            Socket silent = server.accept();
            try (silent) {
                awaitText("no connection is saved under this name");
                awaitText("1 checking");
            }
        }
        assertThat(directories().config().resolve("environments.json"))
                .content()
                .contains("the saved connection Gone");
    }

    @Test
    void anEnvironmentIsMadeFromASavedConnection() throws IOException {
        openEnvironments(ORDERS, "# The shop.\nformat-version: 1\n");
        pressButton("Add the first environment");
        fill("environment-name", "staging");
        fill("environment-strings", "host=127.0.0.1 password=s3cret");
        pressButton("Save to pista.yml");
        awaitText("must hold no password");
        fill("environment-strings", "");
        pressButton("Shop");
        pressButton("Save to pista.yml");
        awaitText("1 current");
        assertThat(project().resolve("pista.yml"))
                .hasContent("# The shop.\nformat-version: 1\nenvironments:\n  staging:\n    connection: Shop\n");
    }
}
