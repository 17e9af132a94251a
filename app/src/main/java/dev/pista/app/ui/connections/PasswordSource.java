package dev.pista.app.ui.connections;

/** Where a connection's password comes from. None of them is a file of ours. */
public enum PasswordSource {
    /** As psql finds it: the service, {@code PGPASSWORD} or {@code .pgpass}; or the server asks for none. */
    LIKE_PSQL("None, or .pgpass"),
    KEYCHAIN("Keep in the keychain"),
    ASK("Ask each time"),
    COMMAND("Run a command");

    private final String label;

    PasswordSource(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
