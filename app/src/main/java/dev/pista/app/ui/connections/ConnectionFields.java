package dev.pista.app.ui.connections;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.services.Dialogs;
import dev.pista.engine.database.connect.Keyword;
import java.util.List;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.PasswordField;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;

/** The editor's fields, in tabs. */
final class ConnectionFields extends TabPane {
    private static final List<String> SSL_MODES =
            List.of("", "disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    private final ConnectionForm form;
    private final Dialogs dialogs;

    ConnectionFields(ConnectionForm form, Dialogs dialogs, ObservableList<String> serviceNames) {
        this.form = form;
        this.dialogs = dialogs;
        getStyleClass().addAll(Styles.DENSE, "form-tabs");
        setTabClosingPolicy(TabClosingPolicy.UNAVAILABLE);
        getTabs()
                .addAll(List.of(
                        new Tab("Server", server(serviceNames)),
                        new Tab("TLS", tls()),
                        new Tab("SSH", ssh()),
                        new Tab("More", more())));
    }

    private Node server(ObservableList<String> serviceNames) {
        TextField port = field(Keyword.PORT, "5432");
        port.setPrefColumnCount(5);
        ComboBox<String> service = new ComboBox<>(serviceNames);
        service.setEditable(true);
        service.setPromptText("A name from pg_service.conf");
        service.getEditor().textProperty().bindBidirectional(form.field(Keyword.SERVICE));
        return new FormGrid()
                .row(
                        "Host",
                        field(Keyword.HOST, "A name, an address or a socket folder"),
                        FormGrid.label("Port", port),
                        port)
                .row("Database", field(Keyword.DBNAME, ""))
                .row("User", field(Keyword.USER, ""))
                .row("Password", password())
                .row("Service", service)
                .hint("Empty fields come from the service, then from PG* variables, as in psql.");
    }

    private Node password() {
        ComboBox<PasswordSource> source = FormGrid.choice(List.of(PasswordSource.values()), PasswordSource::label);
        source.valueProperty().bindBidirectional(form.passwordSource);
        source.setId("password-source");
        source.setAccessibleText("Where the password comes from");
        source.setMinWidth(USE_PREF_SIZE);
        PasswordField password = new PasswordField();
        password.setPromptText("Leave empty to keep the saved one");
        password.setAccessibleText("Password");
        password.textProperty().bindBidirectional(form.password);
        password.visibleProperty().bind(form.passwordSource.isEqualTo(PasswordSource.KEYCHAIN));
        TextField command = FormGrid.text(form.passwordCommand, "A command that prints the password");
        command.setAccessibleText("Password command");
        command.setId("password-command");
        command.visibleProperty().bind(form.passwordSource.isEqualTo(PasswordSource.COMMAND));
        StackPane detail = new StackPane(password, command);
        HBox.setHgrow(detail, Priority.ALWAYS);
        HBox line = new HBox(source, detail);
        line.getStyleClass().add("form-line");
        return line;
    }

    private Node tls() {
        ComboBox<String> mode = FormGrid.choice(SSL_MODES, name -> name.isEmpty() ? "Default (prefer)" : name);
        mode.valueProperty().bindBidirectional(form.field(Keyword.SSLMODE));
        return new FormGrid()
                .row("Mode", mode)
                .row("CA certificate", file(Keyword.SSLROOTCERT, "~/.postgresql/root.crt"))
                .row("Client certificate", file(Keyword.SSLCERT, "~/.postgresql/postgresql.crt"))
                .row("Client key", file(Keyword.SSLKEY, "~/.postgresql/postgresql.key"))
                .hint("PEM files, as for psql. Only verify-full checks that the server is the host that you named.");
    }

    private Node ssh() {
        return new FormGrid()
                .row("Tunnel through", field(Keyword.SSH, "A host from your SSH config, or user@host:port"))
                .hint(
                        "The system's ssh makes the tunnel, with your config, keys, agent and known hosts. Under Server, give the database's host as the SSH server sees it.");
    }

    private Node more() {
        return new FormGrid()
                .row("Parameters", FormGrid.text(form.others, "connect_timeout=5 application_name=pista"))
                .row("", FormGrid.check("Read-only: plan and compare, never apply", form.readOnly))
                .row("", FormGrid.check("This is a transaction pooler, such as PgBouncer", form.pooler))
                .hint(
                        "Planning works through a pooler. Apply needs a direct connection, since its lock and timeouts belong to one session.");
    }

    private TextField field(Keyword keyword, String prompt) {
        TextField field = FormGrid.text(form.field(keyword), prompt);
        field.setId("connection-" + keyword.label());
        return field;
    }

    private Node[] file(Keyword keyword, String prompt) {
        TextField path = field(keyword, prompt);
        Runnable browse =
                () -> dialogs.chooseFile("Choose a file", "*").ifPresent(file -> path.setText(file.toString()));
        return new Node[] {path, Buttons.icon(Feather.FOLDER, "Choose the file for " + keyword.label(), browse)};
    }
}
