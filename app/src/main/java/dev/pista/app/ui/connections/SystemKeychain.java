package dev.pista.app.ui.connections;

import com.github.javakeyring.BackendNotSupportedException;
import com.github.javakeyring.Keyring;
import com.github.javakeyring.PasswordAccessException;
import dev.pista.engine.text.PistaException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The macOS Keychain, the Windows Credential Manager, or a Linux desktop's Secret Service. */
final class SystemKeychain implements Keychain {
    private static final String SERVICE = "Pista Workbench";

    private @Nullable Keyring keyring;

    @Override
    public synchronized Optional<String> find(String id) {
        try {
            return Optional.ofNullable(keyring().getPassword(SERVICE, id));
        } catch (PasswordAccessException absentOrLocked) {
            return Optional.empty();
        }
    }

    @Override
    public synchronized void store(String id, String password) {
        try {
            keyring().setPassword(SERVICE, id, password);
        } catch (PasswordAccessException refused) {
            throw new PistaException("the keychain did not take the password", refused);
        }
    }

    @Override
    public synchronized void remove(String id) {
        try {
            if (find(id).isPresent()) {
                keyring().deletePassword(SERVICE, id);
            }
        } catch (PasswordAccessException refused) {
            throw new PistaException("the keychain did not remove the password", refused);
        }
    }

    /** Opened at first use, since that may make the desktop ask to unlock it. */
    private Keyring keyring() {
        if (keyring == null) {
            try {
                keyring = Keyring.create();
            } catch (BackendNotSupportedException | LinkageError absent) {
                throw new PistaException("this system has no keychain", absent);
            }
        }
        return keyring;
    }
}
