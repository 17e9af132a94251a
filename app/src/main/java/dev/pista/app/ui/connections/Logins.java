package dev.pista.app.ui.connections;

import dev.pista.app.ui.services.Services;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.text.PistaException;
import java.util.Optional;
import java.util.function.Consumer;

/** Gives connections their passwords, from the keychain or from the user. For the FX thread. */
final class Logins {
    private final Services services;
    private final Keychain keychain;
    private final Prompt prompt;

    /** Asks for a password, and gives none if the user cancels. */
    interface Prompt {
        Optional<String> ask(ActiveConnection connection);
    }

    /** A target as far as it could be completed without the user. */
    private record Found(ActiveConnection connection, boolean needsPassword) {}

    Logins(Services services, Keychain keychain, Prompt prompt) {
        this.services = services;
        this.keychain = keychain;
        this.prompt = prompt;
    }

    /**
     * Completes the connection. If the user will not give its password, the failure is a {@link CancelledException}.
     *
     * @param answered is told the password if it had to be asked for
     */
    void resolve(
            SavedConnection saved,
            Optional<String> typed,
            Consumer<String> answered,
            Consumer<ActiveConnection> done,
            Consumer<Throwable> failed) {
        Consumer<Found> complete = found -> {
            ActiveConnection connection = found.connection();
            if (found.needsPassword()) {
                prompt.ask(connection)
                        .ifPresentOrElse(
                                password -> {
                                    answered.accept(password);
                                    done.accept(withPassword(connection, password));
                                },
                                () -> failed.accept(new CancelledException()));
            } else {
                done.accept(connection);
            }
        };
        services.background().run(() -> find(saved, typed), complete, failed);
    }

    /** Puts the keychain in step with the connection, and says whether it has taken what it should. May block. */
    boolean keep(SavedConnection saved, Optional<String> typed, boolean wasInKeychain) {
        try {
            if (saved.passwordSource() == PasswordSource.KEYCHAIN) {
                typed.ifPresent(password -> keychain.store(saved.id(), password));
                return typed.isEmpty() || keychain.find(saved.id()).equals(typed);
            } else if (wasInKeychain) {
                forget(saved);
            }
            return true;
        } catch (PistaException noKeychain) {
            return false;
        }
    }

    /** May block. */
    void forget(SavedConnection saved) {
        try {
            keychain.remove(saved.id());
            if (keychain.find(saved.id()).isPresent()) {
                throw new PistaException("the keychain did not remove the password");
            }
        } catch (PistaException failure) {
            services.errors().report("The password of " + saved.name() + " may still be in the keychain", failure);
        }
    }

    private Found find(SavedConnection saved, Optional<String> typed) {
        ActiveConnection connection = new ActiveConnection(saved, saved.target(services.environment()));
        connection.target().value(Keyword.PASSWORD).ifPresent(services.errors()::addSecret);
        boolean inKeychain = saved.passwordSource() == PasswordSource.KEYCHAIN;
        return typed.or(() -> inKeychain ? fromKeychain(saved) : Optional.empty())
                .map(password -> new Found(withPassword(connection, password), false))
                .orElse(new Found(connection, inKeychain || saved.passwordSource() == PasswordSource.ASK));
    }

    private Optional<String> fromKeychain(SavedConnection saved) {
        try {
            return keychain.find(saved.id());
        } catch (PistaException noKeychain) {
            return Optional.empty();
        }
    }

    private ActiveConnection withPassword(ActiveConnection connection, String password) {
        services.errors().addSecret(password);
        // A command from the environment would take the place of the password.
        return new ActiveConnection(
                connection.saved(), connection.target().withPassword(password).withPasswordCommand(""));
    }
}
