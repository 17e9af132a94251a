package dev.pista.app.ui.shell;

import static java.util.Objects.requireNonNullElse;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.DialogOwner;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Errors;
import javafx.collections.ListChangeListener;
import javafx.collections.ObservableList;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The newest failure that has not been dismissed. It stops nobody from typing or saving. */
final class ErrorBanner extends HBox {
    private final ObservableList<Errors.Report> reports;

    ErrorBanner(Errors errors) {
        reports = errors.reports();
        getStyleClass().add("banner");
        setId("error-banner");
        Tone.DANGER.on(this);
        managedProperty().bind(visibleProperty());
        reports.addListener((ListChangeListener<Errors.Report>) change -> update());
        update();
    }

    private void update() {
        setVisible(!reports.isEmpty());
        if (reports.isEmpty()) {
            return;
        }
        Errors.Report report = reports.get(reports.size() - 1);
        Label title = Labels.styled(report.title(), Styles.TEXT_BOLD);
        title.setMinWidth(USE_PREF_SIZE);
        Label message = new Label(report.message().lines().findFirst().orElse(""));
        String dismiss = reports.size() == 1 ? "Dismiss" : "Next (" + (reports.size() - 1) + " more)";
        getChildren()
                .setAll(
                        new FontIcon(Feather.ALERT_OCTAGON),
                        title,
                        message,
                        new Spacer(),
                        Buttons.text("Details", () -> showDetails(report), Styles.SMALL),
                        Buttons.text(dismiss, () -> reports.remove(report), Styles.SMALL));
        setAccessibleText(report.title() + ". " + report.message());
    }

    private void showDetails(Errors.Report report) {
        TextArea text = new TextArea(requireNonNullElse(report.trace(), report.message()));
        text.setEditable(false);
        text.setWrapText(report.trace() == null);
        text.setPrefSize(760, 320);
        text.setAccessibleText("Details of the failure");
        Dialog<ButtonType> dialog = new Dialog<>();
        DialogOwner.attach(dialog, getScene().getWindow());
        dialog.setTitle(report.title());
        dialog.setResizable(true);
        dialog.getDialogPane().setContent(text);
        dialog.getDialogPane().getButtonTypes().add(ButtonType.CLOSE);
        dialog.show();
    }
}
