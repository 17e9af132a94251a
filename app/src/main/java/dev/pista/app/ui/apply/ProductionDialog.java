package dev.pista.app.ui.apply;

import dev.pista.app.ui.connections.TargetLine;
import dev.pista.app.ui.services.Services;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.preflight.PreflightReport;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.StringProperty;

/** The confirmation of an apply to one database. It runs a preflight, and looks for estimates, while it is open. */
final class ProductionDialog extends TypedConfirmation {
    private Briefing briefing;
    private List<Briefing.Line> ofPreflight = List.of(unchecked("Looking for blockers, standbys and subscribers…"));

    ProductionDialog(Briefing given, Services services, StringProperty note) {
        super(
                "Apply " + Words.count(given.request().reviewed().steps().size(), "step") + " to production?",
                TargetLine.of(given.request().connection()),
                "database",
                given.request().connection().target().database(),
                note);
        briefing = given;
        update();
        ApplyRequest request = given.request();
        Target target = request.connection().target();
        Cancellation closed = new Cancellation();
        setOnHidden(event -> closed.request());
        services.background()
                .run(
                        () -> Estimates.from(new History(services.directories().history()))
                                .addTo(given.shown(), target),
                        estimated -> {
                            briefing = new Briefing(request, estimated, given.checks());
                            update();
                        });
        services.background().run(() -> request.source().preflight(target, closed), this::showPreflight, failure -> {
            ofPreflight = List.of(
                    unchecked("The preflight failed: " + services.errors().describe(failure)));
            update();
        });
    }

    private void showPreflight(Optional<PreflightReport> report) {
        report.ifPresent(briefing::learn);
        ofPreflight = report.map(Briefing::lines)
                .orElse(List.of(unchecked("Blockers, owners and replication were not checked for this plan.")));
        update();
    }

    private void update() {
        show(
                Stream.concat(briefing.lines().stream(), ofPreflight.stream()).toList(),
                !briefing.failures().isEmpty());
    }

    private static Briefing.Line unchecked(String text) {
        return new Briefing.Line(Briefing.Topic.UNCHECKED, text);
    }
}
