package dev.pista.app.ui.controls;

import javafx.scene.control.Label;

/** A word or two on a tinted ground. */
public class Badge extends Label {
    @SuppressWarnings("this-escape") // It calls only methods of Label, which no badge overrides.
    public Badge(String text, Tone tone) {
        super(text);
        getStyleClass().add("badge");
        setMinWidth(USE_PREF_SIZE);
        setMnemonicParsing(false);
        tone.on(this);
    }
}
