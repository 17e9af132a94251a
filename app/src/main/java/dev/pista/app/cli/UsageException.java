package dev.pista.app.cli;

/** The command line itself is wrong. */
final class UsageException extends RuntimeException {
    UsageException(String message) {
        super(message);
    }

    static UsageException unsupported(String what) {
        return new UsageException(what + " is not supported by Pista Workbench");
    }
}
