package dev.pista.app.ui.shell;

import atlantafx.base.controls.Spacer;
import javafx.animation.PauseTransition;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.util.Duration;

/** The last line of the window: a passing message on the left, and features' items on the right. */
final class StatusLine extends HBox {
    private final Label message = new Label();
    private final PauseTransition expiry = new PauseTransition(Duration.seconds(8));

    StatusLine() {
        getStyleClass().add("status-line");
        message.setId("announcement");
        getChildren().addAll(message, new Spacer());
        expiry.setOnFinished(event -> message.setText(""));
    }

    void announce(String text) {
        message.setText(text);
        expiry.playFromStart();
    }
}
