package dev.pista.app.ui.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.text.PistaException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.event.ActionEvent;
import javafx.geometry.Pos;
import javafx.scene.control.ButtonType;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Dialog;
import javafx.scene.control.TextArea;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.TilePane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Edits what is hidden, and which schemas are paired. */
final class SwitchesDialog extends Dialog<ButtonType> {
    private final Map<Aspect, CheckBox> boxes = new EnumMap<>(Aspect.class);
    private final TextArea names = area("compare-names", "*_backup\naudit.*\n/^tmp_\\d+$/");
    private final TextArea pairs = area("compare-pairs", "app_staging=app");
    private final VBox problem = new VBox();

    SwitchesDialog(SwitchesViewModel switches, SidesViewModel sides) {
        setTitle("Hide and pair");
        setHeaderText("Hide differences and pair schemas");
        SideChoice source = sides.source.get();
        SideChoice target = sides.target.get();
        TilePane aspects = new TilePane(12, 8);
        aspects.setPrefColumns(3);
        aspects.setTileAlignment(Pos.CENTER_LEFT);
        for (Aspect aspect :
                Stream.of(Aspect.values()).filter(Aspect::canBeHidden).toList()) {
            CheckBox box = new CheckBox(label(aspect));
            box.setSelected(switches.get().hidden().contains(aspect));
            boxes.put(aspect, box);
            aspects.getChildren().add(box);
        }
        names.setText(String.join("\n", switches.get().names()));
        pairs.setDisable(source == null || target == null);
        if (source != null && target != null) {
            pairs.setText(switches.get().pairs(source, target).pairs().entrySet().stream()
                    .map(pair -> pair.getKey() + "=" + pair.getValue())
                    .collect(joining("\n")));
        }
        FormGrid form = new FormGrid()
                .row("Hide", aspects)
                .row("Hide names", names)
                .hint(
                        "Write one pattern on each line, with * and ?, or as a /regular expression/. Hiding a table also hides its indexes, constraints and triggers.")
                .row("Pair schemas", pairs)
                .hint("Write one pair on each line, as source=target. Pairs are kept for these two sides.");
        VBox content = new VBox(form, problem);
        content.getStyleClass().add("dialog-column");
        getDialogPane().setContent(content);
        getDialogPane().setPrefWidth(600);
        getDialogPane().getButtonTypes().addAll(ButtonType.OK, ButtonType.CANCEL);
        getDialogPane().lookupButton(ButtonType.OK).addEventFilter(ActionEvent.ACTION, press -> {
            try {
                switches.update(change(source, target));
            } catch (PistaException mistake) {
                press.consume();
                problem.getChildren()
                        .setAll(Labels.note(Feather.X_CIRCLE, Tone.DANGER, String.valueOf(mistake.getMessage())));
                getDialogPane().getScene().getWindow().sizeToScene();
            }
        });
    }

    static String label(Aspect aspect) {
        boolean countable = aspect == Aspect.OWNER || aspect == Aspect.COMMENT || aspect == Aspect.TABLESPACE;
        return Character.toUpperCase(aspect.label().charAt(0)) + aspect.label().substring(1) + (countable ? "s" : "");
    }

    private UnaryOperator<Switches> change(@Nullable SideChoice source, @Nullable SideChoice target) {
        List<Aspect> hidden = boxes.keySet().stream()
                .filter(aspect -> requireNonNull(boxes.get(aspect)).isSelected())
                .toList();
        List<String> patterns = lines(names);
        SchemaMap paired = SchemaMap.parse(lines(pairs));
        return old -> {
            Switches changed = new Switches(hidden, patterns, old.pairings());
            return source == null || target == null ? changed : changed.withPairs(source, target, paired);
        };
    }

    private static List<String> lines(TextArea area) {
        return area.getText()
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
    }

    private static TextArea area(String id, String example) {
        TextArea area = new TextArea();
        area.setId(id);
        area.setPrefRowCount(3);
        area.setPromptText(example.replace("\n", "    "));
        // A text area would take Tab as a character, and keep the keyboard from the buttons.
        area.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.TAB && !key.isControlDown()) {
                key.consume();
                area.fireEvent(
                        new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.TAB, key.isShiftDown(), true, false, false));
            }
        });
        return area;
    }
}
