package dev.pista.app.ui.sessions;

import dev.pista.app.ui.services.Services;
import dev.pista.engine.apply.Backend;
import dev.pista.engine.apply.Backends;
import dev.pista.engine.database.connect.Target;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** Cancels or ends another session, never without asking. */
public final class SessionsViewModel {
    private final Services services;
    private final Target target;
    private final Consumer<String> done;

    /** Acts on the target's server, and tells {@code done} in a sentence what came of it. */
    public SessionsViewModel(Services services, Target target, Consumer<String> done) {
        this.services = services;
        this.target = target;
        this.done = done;
    }

    /** A prepared transaction has no process to signal. */
    boolean canEnd(Backend session) {
        return session.pid() != 0 && !target.readOnly();
    }

    /** An idle session has no query, and keeps its locks through a cancel. */
    boolean canCancel(Backend session) {
        return canEnd(session) && !session.state().startsWith("idle");
    }

    void cancel(Backend session) {
        if (confirm(
                "Cancel the query of session " + session.pid() + "?",
                session,
                "Its client gets an error and stays connected.",
                "Stop the query")) {
            signal(() -> Backends.cancel(target, session), session, "Cancelled the query of session ");
        }
    }

    void end(Backend session) {
        if (confirm(
                "End session " + session.pid() + "?",
                session,
                "Its transaction is rolled back, and its client is disconnected.",
                "End session")) {
            signal(() -> Backends.terminate(target, session), session, "Ended session ");
        }
    }

    private boolean confirm(String question, Backend session, String consequence, String verb) {
        return services.dialogs()
                .confirm(question, session.describe() + "\n\nOn " + target.describe() + ". " + consequence, verb);
    }

    private void signal(Callable<Boolean> signal, Backend session, String success) {
        services.background()
                .run(
                        signal,
                        sent -> done.accept(
                                sent ? success + session.pid() : "Session " + session.pid() + " had already ended"),
                        failure -> services.errors().report("Could not stop session " + session.pid(), failure));
    }
}
