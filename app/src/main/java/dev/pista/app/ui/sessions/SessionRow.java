package dev.pista.app.ui.sessions;

import static java.util.stream.Collectors.joining;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.engine.apply.Backend;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Quoting;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** Who a session is and what it runs, with the buttons that stop it. */
public final class SessionRow extends HBox {
    private static final int MOST_QUERY_CHARS = 2000;

    private final SessionsViewModel model;
    private final Label who = new Label();
    private final Label query = Labels.styled("", "session-query");
    private final Tooltip wholeQuery = Labels.tooltip("");
    private final Button cancel;
    private final Button end;
    private Backend session;

    public SessionRow(SessionsViewModel model, Backend first) {
        this.model = model;
        this.session = first;
        cancel = Buttons.text("Cancel query…", () -> model.cancel(session), Styles.SMALL);
        end = Buttons.text("End session…", () -> model.end(session), Styles.SMALL);
        cancel.managedProperty().bind(cancel.visibleProperty());
        end.managedProperty().bind(end.visibleProperty());
        who.setWrapText(true);
        who.setMinHeight(USE_PREF_SIZE);
        query.setTooltip(wholeQuery);
        VBox text = new VBox(who, query);
        text.setMinWidth(0);
        text.setPrefWidth(0);
        setHgrow(text, Priority.ALWAYS);
        getStyleClass().add("session-row");
        getChildren().addAll(text, cancel, end);
        update(first);
    }

    /** Changes the texts and keeps the buttons, which the user may be about to press. */
    void update(Backend latest) {
        session = latest;
        who.setText(identity(latest));
        String text = latest.isHidden() && latest.pid() != 0
                ? "details need pg_read_all_stats"
                : Quoting.truncate(latest.query(), MOST_QUERY_CHARS);
        query.setText(text.replaceAll("\\s+", " "));
        wholeQuery.setText(text);
        cancel.setVisible(model.canCancel(latest));
        end.setVisible(model.canEnd(latest));
    }

    private static String identity(Backend session) {
        if (session.pid() == 0) {
            return session.describe();
        }
        String age =
                session.transactionAge() == null ? "" : "transaction open for " + Words.clock(session.transactionAge());
        return Stream.of("pid " + session.pid(), session.user(), session.application(), session.state(), age)
                .filter(part -> !part.isEmpty())
                .collect(joining(" · "));
    }
}
