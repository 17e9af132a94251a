package dev.pista.app.ui.controls;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.Position;
import java.util.List;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.util.Duration;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.javafx.FontIcon;

/** Labels and tooltips in the workbench's few styles. */
public final class Labels {
    private static final double TOOLTIP_WIDTH = 440;

    private Labels() {}

    public static Label styled(String text, String... styleClasses) {
        Label label = new Label(text);
        label.getStyleClass().addAll(styleClasses);
        return label;
    }

    /** A label that takes as many lines as it needs. */
    public static Label wrapped(String text, String... styleClasses) {
        Label label = styled(text, styleClasses);
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        return label;
    }

    /** A remark with an icon in the tone's colour. */
    public static HBox note(Ikon icon, Tone tone, String text) {
        HBox note = new HBox(new StackPane(new FontIcon(icon)), wrapped(text));
        note.getStyleClass().add("note");
        note.setFillHeight(false);
        return tone.on(note);
    }

    /** At most that many of the lines, and then how many more there are. */
    public static String firstLines(List<String> lines, int most) {
        return lines.stream().limit(most).collect(joining("\n"))
                + (lines.size() > most ? "\nand " + (lines.size() - most) + " more" : "");
    }

    /** Such as {@code orders.sql:12}, without the file's folders. */
    public static String shortPlace(Position position) {
        return position.file().substring(position.file().lastIndexOf('/') + 1) + ":" + position.line();
    }

    /** Gives the label a tooltip when the pointer first reaches it, since a long list would make many in vain. */
    public static <L extends Label> L explainedOnHover(L label, String text) {
        label.setOnMouseEntered(event -> {
            if (label.getTooltip() == null && !text.isEmpty()) {
                label.setTooltip(tooltip(text));
            }
        });
        return label;
    }

    public static Tooltip tooltip(String text) {
        Tooltip tooltip = new Tooltip(text);
        tooltip.setWrapText(true);
        tooltip.setMaxWidth(TOOLTIP_WIDTH);
        tooltip.setShowDelay(Duration.millis(400));
        tooltip.setShowDuration(Duration.INDEFINITE);
        return tooltip;
    }
}
