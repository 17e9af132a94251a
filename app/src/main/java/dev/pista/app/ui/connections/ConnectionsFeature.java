package dev.pista.app.ui.connections;

import dev.pista.app.ui.controls.DialogOwner;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.Optional;
import javafx.css.PseudoClass;
import javafx.scene.control.Dialog;
import javafx.stage.Stage;
import javafx.stage.Window;

/** Puts saved connections into the window. */
public final class ConnectionsFeature {
    private static final PseudoClass PRODUCTION = PseudoClass.getPseudoClass("production");

    private final Shell shell;
    private final Logins logins;
    private final ConnectionsViewModel connections;

    private ConnectionsFeature(Shell shell) {
        this.shell = shell;
        logins = new Logins(
                shell.services(),
                new SystemKeychain(),
                connection -> front(new PasswordDialog(connection)).showAndWait());
        connections = new ConnectionsViewModel(shell.services(), shell.workspace(), logins);
    }

    public static ConnectionsViewModel install(Shell shell) {
        ConnectionsFeature feature = new ConnectionsFeature(shell);
        feature.addToShell();
        return feature.connections;
    }

    private void addToShell() {
        shell.addStylesheet(ConnectionsFeature.class, "connections.css");
        Commands commands = shell.services().commands();
        Command choose = commands.add(new Command(Command.Menu.DATABASE, "Connections…", "Shortcut+K", this::choose));
        commands.add(new Command(
                Command.Menu.DATABASE, "New Connection…", "Shift+Shortcut+K", () -> edit(Optional.empty())));
        commands.add(new Command(Command.Menu.DATABASE, "Disconnect", "Alt+Shortcut+K", connections::disconnect)
                .disabledWhen(connections.activeProperty().isNull()));
        shell.workspace().setTargetChooser(choose::run);
        shell.setConnectionPicker(new TargetButton(connections, shell.workspace(), choose));
        connections
                .activeProperty()
                .addListener((property, before, active) -> shell.stage()
                        .getScene()
                        .getRoot()
                        .pseudoClassStateChanged(
                                PRODUCTION, active != null && active.environment() == Environment.PRODUCTION));
    }

    private void choose() {
        connections.reload(() -> {
            if (connections.saved().isEmpty()) {
                edit(Optional.empty());
            } else {
                shell.prepare(new ConnectionList(connections, this::edit)).show();
            }
        });
    }

    /** Says whether the user went on to connect. */
    private boolean edit(Optional<SavedConnection> existing) {
        ConnectionForm form = existing.map(ConnectionForm::new).orElseGet(ConnectionForm::new);
        // A duplicate is made in order to point it at another database.
        if (existing.filter(connections::isListed).isEmpty()) {
            form.environment.set(null);
        }
        ConnectionEditorViewModel model = new ConnectionEditorViewModel(form, shell.services(), logins, connections);
        OpenProject project = shell.workspace().projectProperty().get();
        if (existing.isEmpty() && project != null) {
            project.config().text(ConfigKey.CONN_STRING).ifPresent(model.connectionString::set);
            model.spreadConnectionString();
        }
        return front(new ConnectionEditor(model, shell.services().dialogs()))
                .showAndWait()
                .filter(ConnectionEditor.SAVE_AND_CONNECT::equals)
                .isPresent();
    }

    /** Makes the dialog belong to the newest window, so that it cannot open behind another dialog. */
    private <D extends Dialog<?>> D front(D dialog) {
        return DialogOwner.attach(
                dialog,
                Window.getWindows().stream()
                        .filter(Stage.class::isInstance)
                        .reduce(shell.stage(), (older, newer) -> newer));
    }
}
