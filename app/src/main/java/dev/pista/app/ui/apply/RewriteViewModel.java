package dev.pista.app.ui.apply;

import dev.pista.engine.apply.RewriteControl;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;

/** The user's say over the online rewrites of one run. For the FX thread. */
final class RewriteViewModel {
    final BooleanProperty paused = new SimpleBooleanProperty();
    final BooleanProperty holdBeforeSwap = new SimpleBooleanProperty();

    private final RewriteControl control = new RewriteControl();

    RewriteViewModel(boolean hold) {
        paused.addListener((property, before, now) -> {
            if (now) {
                control.pause();
            } else {
                control.resume();
            }
        });
        holdBeforeSwap.addListener((property, before, now) -> control.holdBeforeSwap(now));
        holdBeforeSwap.set(hold);
    }

    RewriteControl control() {
        return control;
    }

    void swap() {
        paused.set(false);
        control.go();
    }
}
