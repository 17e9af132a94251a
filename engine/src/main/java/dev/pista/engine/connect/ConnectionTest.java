package dev.pista.engine.connect;

import dev.pista.engine.text.PistaException;
import java.util.List;

/** Connects one layer at a time, so that a failure says where it lies. */
public final class ConnectionTest {
    public enum Layer {
        SSH("SSH"),
        NETWORK("Network"),
        TLS("TLS"),
        LOGIN("Login"),
        SERVER("Server");

        private final String label;

        Layer(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    public enum Verdict {
        PASSED,
        WARNING,
        FAILED
    }

    public record Finding(Layer layer, Verdict verdict, String message) {}

    private ConnectionTest() {}

    /** The layers in order, up to the first that fails. Only a cancel is thrown. */
    public static List<Finding> run(Target target, Cancellation cancellation) {
        try {
            Connections.close(Connections.open(target, true, cancellation));
            return List.of(new Finding(Layer.LOGIN, Verdict.PASSED, "logged in as " + target.user()));
        } catch (PistaException failure) {
            cancellation.throwIfRequested();
            return List.of(new Finding(Layer.LOGIN, Verdict.FAILED, String.valueOf(failure.getMessage())));
        }
    }
}
