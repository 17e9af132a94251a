package dev.pista.app.cli;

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

    int code() {
        return code;
    }
}
