package dev.pista.app.cli;

import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.RefusedException;

/** How a command ended. The codes are pistachio's. */
enum Exit {
    SUCCESS(0),
    FAILURE(1),
    /** {@code --check} found something to do. */
    CHANGES(2),
    HAZARD(3),
    USAGE(80);

    private final int code;

    Exit(int code) {
        this.code = code;
    }

    static Exit of(PistaException failure) {
        return failure instanceof RefusedException ? HAZARD : FAILURE;
    }

    int code() {
        return code;
    }
}
