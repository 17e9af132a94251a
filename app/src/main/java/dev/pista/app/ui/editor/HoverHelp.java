package dev.pista.app.ui.editor;

import dev.pista.app.ui.controls.Labels;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.locks.LockHelp;
import dev.pista.engine.workflow.edit.DirectiveEdits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.geometry.Point2D;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import javafx.stage.Popup;
import org.fxmisc.richtext.event.MouseOverTextEvent;
import org.fxmisc.richtext.model.TwoDimensional;

/** Explains what is under the mouse or at the caret: a mistake, a directive or a lock mode. */
final class HoverHelp extends Popup {
    private static final Duration DELAY = Duration.ofMillis(450);
    private static final double BELOW_POINTER = 16;

    private final SqlEditor editor;
    private final Label label = Labels.wrapped("");

    HoverHelp(SqlEditor editor) {
        this.editor = editor;
        VBox content = new VBox(label);
        content.getStyleClass().addAll("popup-panel", "hover-help");
        getContent().add(content);
        setAutoHide(true);
        setConsumeAutoHidingEvents(false);
        editor.setMouseOverTextDelay(DELAY);
        editor.addEventHandler(MouseOverTextEvent.MOUSE_OVER_TEXT_BEGIN, hover -> {
            Point2D pointer = hover.getScreenPosition();
            explain(hover.getCharacterIndex())
                    .ifPresent(text -> show(text, pointer.getX(), pointer.getY() + BELOW_POINTER));
        });
        editor.addEventHandler(MouseOverTextEvent.MOUSE_OVER_TEXT_END, hover -> hide());
        editor.caretPositionProperty().addListener((property, old, caret) -> hide());
    }

    void showAtCaret() {
        String text =
                explain(editor.getCaretPosition()).orElse("There is no error, directive or lock mode here to explain.");
        editor.getCaretBounds().ifPresent(caret -> show(text, caret.getMinX(), caret.getMaxY()));
    }

    private void show(String text, double x, double y) {
        label.setText(text);
        show(editor, x, y);
    }

    private Optional<String> explain(int offset) {
        TwoDimensional.Position place = editor.offsetToPosition(offset, TwoDimensional.Bias.Forward);
        String line = editor.getText(place.getMajor());
        List<String> parts = new ArrayList<>();
        editor.highlighter().diagnosticsAt(offset).forEach(diagnostic -> parts.add(diagnostic.message()));
        DirectiveEdits.help(line).ifPresent(parts::add);
        lockAt(line, place.getMinor()).ifPresent(lock -> parts.add(lock.label() + "\n" + LockHelp.describe(lock)));
        return parts.isEmpty() ? Optional.empty() : Optional.of(String.join("\n\n", parts));
    }

    /** The mode with the longest name that is written at the column. */
    private static Optional<LockMode> lockAt(String line, int column) {
        return Stream.of(LockMode.values())
                .filter(lock -> Pattern.compile("\\b" + lock.label() + "\\b")
                        .matcher(line)
                        .results()
                        .anyMatch(found -> found.start() <= column && column <= found.end()))
                .max(Comparator.comparing(lock -> lock.label().length()));
    }
}
