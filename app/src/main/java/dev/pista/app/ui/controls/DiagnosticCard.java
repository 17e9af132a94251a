package dev.pista.app.ui.controls;

import dev.pista.engine.text.Diagnostic;
import org.kordamp.ikonli.feather.Feather;

/** An error or a warning, with its place. */
public final class DiagnosticCard extends Card {
    public DiagnosticCard(Diagnostic diagnostic) {
        super(
                diagnostic.isError() ? mark(Feather.X_CIRCLE, Tone.DANGER) : mark(Feather.ALERT_TRIANGLE, Tone.WARNING),
                diagnostic.message());
        getStyleClass().add("plain");
        if (diagnostic.position() != null) {
            addDetail(Labels.styled(diagnostic.position().toString(), "entry-place"));
        }
    }
}
