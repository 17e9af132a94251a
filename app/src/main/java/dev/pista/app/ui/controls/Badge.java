package dev.pista.app.ui.controls;

import javafx.scene.control.Label;

/** A word or two on a tinted ground. */
public class Badge extends Label {
    public Badge(String text, Tone tone) {
        super(text);
        getStyleClass().add("badge");
        setMinWidth(USE_PREF_SIZE);
        setMnemonicParsing(false);
        tone.on(this);
    }
}
