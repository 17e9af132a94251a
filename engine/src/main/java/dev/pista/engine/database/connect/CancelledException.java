package dev.pista.engine.database.connect;

import dev.pista.engine.text.PistaException;

/** The work stopped because the user asked. */
public final class CancelledException extends PistaException {
    public CancelledException() {
        super("cancelled");
    }
}
