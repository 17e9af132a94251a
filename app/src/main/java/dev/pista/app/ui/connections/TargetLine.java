package dev.pista.app.ui.connections;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.HBox;

/** A database in one line: its environment, its name, and the role, host and database behind that name. */
public final class TargetLine extends HBox {
    private static final double WIDEST_NAME = 160;

    public TargetLine(Environment environment, String name, String address) {
        getStyleClass().add("target-line");
        Label title = name(name, "target-name");
        Label place = Labels.styled(address, Styles.TEXT_MUTED);
        // The database's name stands last, and matters most.
        place.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        getChildren().addAll(new EnvironmentBadge(environment), title, place);
        setAccessibleText(environment.label() + ", " + name + ", " + address);
    }

    public static TargetLine of(ActiveConnection connection) {
        return new TargetLine(connection.environment(), connection.saved().name(), connection.address());
    }

    /** A connection's name. It keeps its room in a tight line, but a long one cannot push the rest out. */
    public static Label name(String name, String styleClass) {
        Label label = new Label(name) {
            @Override
            protected double computeMinWidth(double height) {
                return Math.min(WIDEST_NAME, computePrefWidth(height));
            }
        };
        label.getStyleClass().add(styleClass);
        return label;
    }

    /** A badge for each thing that the user has declared about the connection. */
    static List<Badge> marksOf(SavedConnection connection) {
        List<Badge> marks = new ArrayList<>();
        if (connection.readOnly()) {
            marks.add(new Badge("read-only", Tone.NEUTRAL));
        }
        if (connection.pooler()) {
            marks.add(new Badge("pooler", Tone.NEUTRAL));
        }
        return marks;
    }
}
