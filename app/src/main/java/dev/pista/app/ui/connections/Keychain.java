package dev.pista.app.ui.connections;

import dev.pista.engine.text.PistaException;
import java.util.Optional;

/**
 * Passwords by connection id. Each method may block, and fails with a {@link PistaException} without a keychain. A locked
 * keychain may drop a change without failing, so callers read it back.
 */
interface Keychain {
    Optional<String> find(String id);

    void store(String id, String password);

    void remove(String id);
}
