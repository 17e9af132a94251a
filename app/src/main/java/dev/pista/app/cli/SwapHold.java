package dev.pista.app.cli;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.RewriteControl;
import java.io.IOException;

/** {@code --hold-before-swap}: each swap waits for a line on standard input, and the end of the input stops the apply. */
final class SwapHold {
    private final RewriteControl control = new RewriteControl();
    private final Invocation invocation;

    SwapHold(Invocation invocation, boolean wanted) {
        this.invocation = invocation;
        control.holdBeforeSwap(wanted);
    }

    RewriteControl control() {
        return control;
    }

    void follow(ApplyEvent event) {
        if (event instanceof ApplyEvent.RewriteWaits waits
                && waits.reason() == ApplyEvent.RewriteWaits.Reason.HELD_BEFORE_SWAP) {
            invocation.output().note("press Enter to swap, or Ctrl-C to stop and keep the copy");
            Thread reader = new Thread(this::awaitLine, "pista-hold");
            reader.setDaemon(true);
            reader.start();
        }
    }

    private void awaitLine() {
        if (readsLine()) {
            control.go();
        } else {
            invocation.output().note("standard input has ended, so the apply stops before the swap");
            invocation.cancellation().request();
        }
    }

    /** Byte by byte, so that the next swap gets the next line. */
    private boolean readsLine() {
        try {
            int read;
            do {
                read = invocation.terminal().in().read();
            } while (read >= 0 && read != '\n');
            return read >= 0;
        } catch (IOException unreadable) {
            return false;
        }
    }
}
