package dev.pista.app.ui.shell;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.DialogOwner;
import dev.pista.app.ui.services.Dialogs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.application.Platform;
import javafx.scene.control.Alert;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.TextInputDialog;
import javafx.scene.layout.Region;
import javafx.stage.DirectoryChooser;
import javafx.stage.FileChooser;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.jspecify.annotations.Nullable;

/** Asks with real dialogs, which belong to the window that has the focus. */
public final class WindowDialogs implements Dialogs {
    private static final double WIDTH = 480;

    private @Nullable File lastFolder;

    @Override
    public Optional<String> choose(String title, String text, List<String> choices) {
        Alert alert = alert(title, text);
        for (String choice : choices) {
            boolean first = alert.getButtonTypes().isEmpty();
            alert.getButtonTypes()
                    .add(new ButtonType(choice, first ? ButtonBar.ButtonData.OK_DONE : ButtonBar.ButtonData.LEFT));
        }
        alert.getButtonTypes().add(ButtonType.CANCEL);
        return alert.showAndWait()
                .filter(pressed -> !pressed.equals(ButtonType.CANCEL))
                .map(ButtonType::getText);
    }

    @Override
    public boolean confirm(String title, String text, String verb) {
        Alert alert = alert(title, text);
        ButtonType proceed = new ButtonType(verb, ButtonBar.ButtonData.OK_DONE);
        alert.getButtonTypes().setAll(proceed, ButtonType.CANCEL);
        Button proceedButton = (Button) alert.getDialogPane().lookupButton(proceed);
        proceedButton.setDefaultButton(false);
        proceedButton.getStyleClass().add(Styles.DANGER);
        Button cancel = (Button) alert.getDialogPane().lookupButton(ButtonType.CANCEL);
        alert.setOnShown(event -> Platform.runLater(cancel::requestFocus));
        return alert.showAndWait().filter(proceed::equals).isPresent();
    }

    @Override
    public void inform(String title, String text) {
        Alert alert = alert(title, text);
        alert.getButtonTypes().setAll(ButtonType.OK);
        alert.showAndWait();
    }

    @Override
    public Optional<String> askText(String title, String label, String initial) {
        TextInputDialog dialog = new TextInputDialog(initial);
        dress(dialog, title, label);
        dialog.getEditor().setAccessibleText(label);
        return dialog.showAndWait();
    }

    @Override
    public Optional<Path> chooseFolder(String title) {
        DirectoryChooser chooser = new DirectoryChooser();
        chooser.setTitle(title);
        chooser.setInitialDirectory(lastFolder);
        return chosen(chooser::showDialog);
    }

    @Override
    public Optional<Path> chooseFile(String title, String pattern) {
        FileChooser chooser = fileChooser(title);
        chooser.getExtensionFilters()
                .addAll(
                        new FileChooser.ExtensionFilter(pattern, pattern),
                        new FileChooser.ExtensionFilter("All files", "*"));
        return chosen(chooser::showOpenDialog);
    }

    @Override
    public Optional<Path> chooseSaveFile(String title, String suggestedName) {
        FileChooser chooser = fileChooser(title);
        chooser.setInitialFileName(suggestedName);
        return chosen(chooser::showSaveDialog);
    }

    @Override
    public void reveal(Path path) throws IOException {
        String system = System.getProperty("os.name");
        String whole = path.toAbsolutePath().toString();
        List<String> command = system.startsWith("Mac")
                ? List.of("open", "-R", whole)
                : system.startsWith("Windows")
                        ? List.of("explorer", "/select,", whole)
                        : List.of(
                                "xdg-open", String.valueOf(path.toAbsolutePath().getParent()));
        new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private FileChooser fileChooser(String title) {
        FileChooser chooser = new FileChooser();
        chooser.setTitle(title);
        chooser.setInitialDirectory(lastFolder);
        return chooser;
    }

    private Optional<Path> chosen(Function<@Nullable Window, @Nullable File> chooser) {
        Optional<File> file = DialogOwner.showNative(owner(), chooser);
        file.ifPresent(found -> lastFolder = found.getParentFile());
        return file.map(File::toPath);
    }

    private static Alert alert(String title, String text) {
        Alert alert = new Alert(Alert.AlertType.NONE);
        dress(alert, title, text);
        alert.getDialogPane().setMinHeight(Region.USE_PREF_SIZE);
        return alert;
    }

    private static void dress(Dialog<?> dialog, String title, String text) {
        DialogOwner.attach(dialog, owner());
        dialog.setTitle("Pista Workbench");
        dialog.setHeaderText(title);
        dialog.setContentText(text);
        dialog.setGraphic(null);
        dialog.getDialogPane().setPrefWidth(WIDTH);
    }

    private static @Nullable Window owner() {
        return Window.getWindows().stream()
                .filter(Stage.class::isInstance)
                .max(Comparator.comparing(Window::isFocused))
                .orElse(null);
    }
}
