package dev.pista.engine.database.connect;

import dev.pista.engine.database.connect.ConnectionTest.Layer;
import dev.pista.engine.text.PistaException;
import org.jspecify.annotations.Nullable;

/** No connection could be made. */
public final class ConnectFailure extends PistaException {
    private final Layer layer;
    private final String reason;
    private final boolean aboutPassword;

    ConnectFailure(Layer layer, String reason, @Nullable Throwable cause) {
        this(layer, reason, false, cause);
    }

    ConnectFailure(Layer layer, String reason, boolean aboutPassword, @Nullable Throwable cause) {
        super("failed to connect to database: " + reason, cause);
        this.layer = layer;
        this.reason = reason;
        this.aboutPassword = aboutPassword;
    }

    public Layer layer() {
        return layer;
    }

    public String reason() {
        return reason;
    }

    /** Whether the password was missing or wrong, so that asking for one could help. */
    public boolean isAboutPassword() {
        return aboutPassword;
    }
}
