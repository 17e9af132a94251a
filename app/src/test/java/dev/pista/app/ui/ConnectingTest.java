package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.connections.PasswordSource;
import dev.pista.engine.database.connect.ConnectionString;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javafx.application.Platform;
import javafx.scene.control.RadioButton;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Connections as they are made in their dialogs. */
class ConnectingTest extends ApplyTestBase {
    @Test
    void aConnectionIsTestedLayerByLayerAndSavedWithoutItsPassword() throws IOException {
        openProject(WITH_NOTE);
        startConnection("Live", database, PasswordSource.ASK);
        onFx(() -> lookup("#environment-production").queryAs(RadioButton.class).setSelected(true));

        pressButton("_Test connection");
        givePassword("mistyped");
        awaitText("Network: reached");
        awaitText("Login: ");
        awaitText("password authentication failed");
        fill("connection-user", "other");
        awaitText("Test connection tries SSH");
        fill("connection-user", database.target().user());

        pressButton("Save and connect");
        givePassword(password());
        awaitText("Apply to production");
        assertThat(statements()).containsExactly(ADD_NOTE);

        Path file = directories().config().resolve("connections.json");
        await("the file", () -> Files.exists(file));
        assertThat(file).content().contains("Live", "PRODUCTION").doesNotContain(password());
    }

    @Test
    void connectingAgainTriesAgain() throws IOException {
        openProject(WITH_NOTE);
        TestDatabase maintenance = new TestDatabase(TestPostgres.target());
        String allow = "ALTER DATABASE " + database.target().database() + " ALLOW_CONNECTIONS ";
        maintenance.execute(allow + false);
        connectByCommand("Shop", database);
        awaitText("not connected");

        maintenance.execute(allow + true);
        run("Connections…");
        pressButton("Connect");
        assertThat(statements()).containsExactly(ADD_NOTE);
    }

    @Test
    void eachProjectGetsItsOwnConnectionBack() throws IOException {
        Path second = Files.createDirectory(temporary.resolve("second"));
        Files.writeString(second.resolve("schema.sql"), "CREATE TABLE invoices ();");
        try (TestDatabase billing = TestPostgres.create("CREATE TABLE invoices ()")) {
            Path first = openProject(ORDERS).getParent();
            connectByCommand("Shop", database);
            awaitText("Shop matches the files");
            open(second);
            assertThat(fromFx(() -> workspace().targetProperty().get()))
                    .as("the first project's target")
                    .isNull();
            connectByCommand("Billing", billing);
            awaitText("Billing matches the files");

            open(first);
            awaitText("Shop matches the files");
            open(second);
            awaitText("Billing matches the files");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Write files", "Cancel"})
    void theDatabaseOfANewProjectDoesNotBecomeTheTargetOfTheOpenOne(String button) throws IOException {
        try (TestDatabase billing = TestPostgres.create("CREATE TABLE invoices ()")) {
            Path first = openProject(ORDERS).getParent();
            connectByCommand("Shop", database);
            awaitText("Shop matches the files");

            run("Start from a Database…");
            fill("folder", temporary.resolve("second").toString());
            pressButton("Choose…");
            // Closes the list, so that only the form has a Cancel button.
            pressButton("Connect");
            connectByCommand("Billing", billing);
            awaitText("Billing · ");
            pressButton(button);
            if (button.equals("Write files")) {
                awaitText("Billing matches the files");
            }

            open(first);
            awaitText("Shop matches the files");
        }
    }

    @Test
    void aConnectionHasNoEnvironmentUntilOneIsChosenEvenFromTheProjectOrAsADuplicate() throws IOException {
        Files.writeString(
                Files.createDirectories(temporary.resolve("project")).resolve("pista.yml"),
                "conn-string: " + ConnectionString.withoutSecrets(database.connectionString()));
        openProject(ORDERS);
        run("New Connection…");
        pressButton("Save");
        awaitText("Choose the environment");
        assertThat(fromFx(() -> workbench().connections().saved())).isEmpty();

        onFx(() -> lookup("#environment-development").queryAs(RadioButton.class).setSelected(true));
        pressButton("Save");
        await("the connection", () -> workbench().connections().saved().size() == 1);

        run("Connections…");
        await("the list", () -> lookup("_Duplicate…").tryQuery().isPresent());
        Platform.runLater(() -> lookup("_Duplicate…").queryButton().fire());
        pressButton("Save");
        awaitText("Choose the environment");
        assertThat(fromFx(() -> workbench().connections().saved())).hasSize(1);
    }

    private void startConnection(String name, TestDatabase target, PasswordSource source) {
        run("New Connection…");
        fill("connection-name", name);
        fill("connection-string", ConnectionString.withoutSecrets(target.connectionString()));
        onFx(() -> lookup("#password-source").<PasswordSource>queryComboBox().setValue(source));
    }

    private void connectByCommand(String name, TestDatabase target) throws IOException {
        Path token = Files.writeString(temporary.resolve("token"), password() + "\n");
        startConnection(name, target, PasswordSource.COMMAND);
        fill("password-command", (OS.WINDOWS.isCurrentOs() ? "type" : "cat") + " \"" + token + "\"");
        onFx(() -> lookup("#environment-staging").queryAs(RadioButton.class).setSelected(true));
        pressButton("Save and connect");
    }

    private void givePassword(String password) {
        fill("password-prompt", password);
        pressButton("Connect");
    }

    private String password() {
        return database.target().value(Keyword.PASSWORD).orElseThrow();
    }
}
