package dev.pista.app.ui.plan;

import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.project.ConfigKey;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;

/** What the user has chosen in the window, on top of the project's options. None of it is stored. */
final class PlanChoices {
    private final Runnable changed;
    private final BooleanProperty online = new SimpleBooleanProperty();
    private final Set<SkippedDrop> allowedDrops = new LinkedHashSet<>();

    PlanChoices(Workspace workspace, Runnable changed) {
        this.changed = changed;
        online.addListener((property, old, on) -> changed.run());
        workspace.oneTransactionProperty().addListener((property, old, on) -> changed.run());
        workspace.projectProperty().addListener((property, old, project) -> {
            if (project != null && (old == null || !old.config().equals(project.config()))) {
                online.set(project.config().isOn(ConfigKey.ONLINE));
            }
        });
    }

    BooleanProperty onlineProperty() {
        return online;
    }

    PlanOptions applyTo(PlanOptions options) {
        Set<PlanOptions.Switch> switches = new HashSet<>(options.switches());
        switches.remove(PlanOptions.Switch.ONLINE);
        if (online.get()) {
            switches.add(PlanOptions.Switch.ONLINE);
        }
        Set<ObjectId> objects = allowedDrops.stream().map(SkippedDrop::subject).collect(toSet());
        return new PlanOptions(options.scope(), options.allowedDrops(), objects, switches);
    }

    void allow(List<SkippedDrop> drops) {
        allowedDrops.addAll(drops);
        changed.run();
    }

    /** The drop that the step carries out because it was allowed here, if it does. */
    Optional<SkippedDrop> allowedBy(Step step) {
        return allowedDrops.stream()
                .filter(drop -> drop.sql().equals(step.sql()))
                .findFirst();
    }

    void revoke(SkippedDrop drop) {
        allowedDrops.removeIf(allowed -> allowed.subject().equals(drop.subject()));
        changed.run();
    }

    void forgetDrops() {
        allowedDrops.clear();
    }

    /** Consent ends when its drop leaves the plan, so that it never covers a later object of the same name. */
    void keepDropsOf(Plan plan) {
        if (allowedDrops.isEmpty()) {
            return;
        }
        Set<String> statements = Stream.concat(
                        plan.steps().stream().map(Step::sql),
                        plan.skipped().stream().map(SkippedDrop::sql))
                .collect(toSet());
        Set<ObjectId> stillDropped = allowedDrops.stream()
                .filter(drop -> statements.contains(drop.sql()))
                .map(SkippedDrop::subject)
                .collect(toSet());
        allowedDrops.removeIf(drop -> !stillDropped.contains(drop.subject()));
    }
}
