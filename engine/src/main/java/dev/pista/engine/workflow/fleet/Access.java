package dev.pista.engine.workflow.fleet;

import dev.pista.engine.database.connect.Target;

/** How a front end turns what a project's file says into connections, with the passwords and consent that it has. */
public interface Access {
    /** A failure makes the target unreachable. */
    Target connectionString(String text);

    /** A failure makes the target unreachable. It may wait for the keychain. */
    Target savedConnection(String name);
}
