package dev.pista.app.ui.apply;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.apply.ApplyOptionsViewModel.Rivalry;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.engine.apply.ApplyOptions.Transaction;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.List;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Dialog;
import javafx.scene.control.DialogPane;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.VBox;

/** Edits the apply options. Each field names the command line's flag on hover. */
final class ApplyOptionsDialog extends Dialog<ButtonType> {
    static final ButtonType SAVE = new ButtonType("Save to pista.yml", ButtonBar.ButtonData.APPLY);
    private static final ButtonType DEFAULTS = new ButtonType("Defaults", ButtonBar.ButtonData.LEFT);

    private final ApplyOptionsViewModel model;

    ApplyOptionsDialog(ApplyOptionsViewModel model, boolean hasProject) {
        this.model = model;
        setTitle("Apply options");
        Label problem = Labels.wrapped("", Styles.DANGER);
        problem.textProperty().bind(model.problem);
        VBox content = new VBox(fields(), problem);
        content.getStyleClass().add("dialog-column");
        DialogPane pane = getDialogPane();
        pane.setContent(content);
        pane.setPrefWidth(620);
        pane.getButtonTypes().addAll(DEFAULTS, SAVE, ButtonType.OK, ButtonType.CANCEL);
        pane.getButtonTypes().forEach(type -> ButtonBar.setButtonUniformSize(pane.lookupButton(type), false));
        pane.lookupButton(SAVE).setDisable(!hasProject);
        pane.lookupButton(DEFAULTS).addEventFilter(ActionEvent.ACTION, event -> {
            model.resetToDefaults();
            event.consume();
        });
        for (ButtonType closing : List.of(SAVE, ButtonType.OK)) {
            pane.lookupButton(closing).addEventFilter(ActionEvent.ACTION, event -> {
                if (model.result().isEmpty()) {
                    event.consume();
                }
            });
        }
    }

    private Node fields() {
        ComboBox<Transaction> transaction = FormGrid.choice(List.of(Transaction.values()), ApplyOptionsDialog::label);
        transaction.valueProperty().bindBidirectional(model.transaction);
        transaction.setId("option-transactions");
        ComboBox<Rivalry> rivalry = FormGrid.choice(List.of(Rivalry.values()), choice -> choice.label);
        rivalry.valueProperty().bindBidirectional(model.rivalry);
        TextField wait = field(ConfigKey.EXCLUSIVE_WAIT);
        wait.disableProperty().bind(model.rivalry.isNotEqualTo(Rivalry.WAIT));
        TextField retries = field(ConfigKey.LOCK_RETRIES);
        TextField delay = field(ConfigKey.LOCK_RETRY_DELAY);
        List.of(retries, delay)
                .forEach(field ->
                        field.disableProperty().bind(model.transaction.isNotEqualTo(Transaction.PER_STATEMENT)));
        return new FormGrid()
                .row("Transactions", transaction)
                .row("Another apply", rivalry, FormGrid.label("up to", wait), wait)
                .row(
                        "Lock timeout",
                        field(ConfigKey.LOCK_TIMEOUT),
                        FormGrid.label("Retries", retries),
                        retries,
                        FormGrid.label("every", delay),
                        delay)
                .hint(
                        "Queries queue behind a step that waits for a lock, so keep this short; 0 is no limit. A run in one transaction is never retried.")
                .row("", FormGrid.check("Lift it for concurrent index steps, which hold up no query", model.lift))
                .row("Statement timeout", field(ConfigKey.STATEMENT_TIMEOUT))
                .row("Online plans", FormGrid.check("Hold a rewrite before its swap until I say go", model.hold))
                .row(
                        "",
                        FormGrid.check(
                                "Run steps that block while they read rows, without asking", model.allowBlocking))
                .row("Pre-SQL", sql(ConfigKey.PRE_SQL, ConfigKey.PRE_SQL_FILE, "Runs first, such as SET ROLE owner"))
                .row(
                        "If concurrent",
                        sql(
                                ConfigKey.CONCURRENTLY_PRE_SQL,
                                ConfigKey.CONCURRENTLY_PRE_SQL_FILE,
                                "Runs after that, if the plan has a concurrent index step"));
    }

    private TextField field(ConfigKey key) {
        TextField field = FormGrid.text(model.text(key), model.defaultOf(key).orElse("The server's"));
        field.setId("option" + key.flag().substring(1));
        field.setPrefColumnCount(6);
        field.setTooltip(Labels.tooltip(key.flag()));
        return field;
    }

    private Node sql(ConfigKey key, ConfigKey fileKey, String prompt) {
        TextArea area = new TextArea();
        // A text area would keep Tab, and leave the keyboard no way on.
        area.addEventFilter(KeyEvent.KEY_PRESSED, press -> {
            if (press.getCode() == KeyCode.TAB && !press.isControlDown()) {
                press.consume();
                area.fireEvent(new KeyEvent(
                        KeyEvent.KEY_PRESSED, "", "", KeyCode.TAB, press.isShiftDown(), true, false, false));
            }
        });
        area.setPrefRowCount(2);
        area.setPrefColumnCount(20);
        area.setPromptText(model.file(fileKey)
                .map(file -> "From " + file + ", as pista.yml says")
                .orElse(prompt));
        area.setDisable(model.file(fileKey).isPresent());
        area.setTooltip(Labels.tooltip(key.flag()));
        area.textProperty().bindBidirectional(model.text(key));
        return area;
    }

    private static String label(Transaction transaction) {
        return switch (transaction) {
            case PER_STATEMENT -> "Each statement commits alone";
            case IF_POSSIBLE -> "One transaction, if the plan allows it (--try-tx)";
            case REQUIRED -> "One transaction, or refuse the plan (--with-tx)";
        };
    }
}
