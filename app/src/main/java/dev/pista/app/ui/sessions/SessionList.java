package dev.pista.app.ui.sessions;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Labels;
import dev.pista.engine.apply.Backend;
import dev.pista.engine.plan.print.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** The first few of the sessions that are in the way, kept up to date. */
public final class SessionList extends VBox {
    private static final int MOST_ROWS = 3;

    private final SessionsViewModel model;
    private final Map<Integer, SessionRow> rows = new HashMap<>();
    private final Label more = Labels.styled("", Styles.TEXT_MUTED);

    public SessionList(SessionsViewModel model) {
        this.model = model;
        getStyleClass().add("session-list");
        managedProperty().bind(Bindings.isNotEmpty(getChildren()));
    }

    public void show(List<Backend> sessions) {
        List<Node> wanted = new ArrayList<>();
        for (Backend session : sessions.subList(0, Math.min(MOST_ROWS, sessions.size()))) {
            SessionRow row = rows.computeIfAbsent(session.pid(), pid -> new SessionRow(model, session));
            row.update(session);
            wanted.add(row);
        }
        rows.values().retainAll(wanted);
        if (sessions.size() > MOST_ROWS) {
            more.setText("and " + Words.count(sessions.size() - MOST_ROWS, "younger session"));
            wanted.add(more);
        }
        if (!wanted.equals(getChildren())) {
            getChildren().setAll(wanted);
        }
    }
}
