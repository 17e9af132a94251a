package dev.pista.app.ui.plan;

import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.suggest.Consent;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;

/** What the user has chosen in the window, on top of the project's options. None of it is stored. */
final class PlanChoices {
    private final Runnable changed;
    private final BooleanProperty online = new SimpleBooleanProperty();

    /** By the statement that each was given for. */
    private final Map<String, Consent> allowed = new HashMap<>();

    private final Set<Consent> rounding = new HashSet<>();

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

    /** With the switches that were chosen. The consents go separately, since each is checked against its object. */
    PlanOptions applyTo(PlanOptions options) {
        Set<PlanOptions.Switch> switches = new HashSet<>(options.switches());
        switches.remove(PlanOptions.Switch.ONLINE);
        if (online.get()) {
            switches.add(PlanOptions.Switch.ONLINE);
        }
        return new PlanOptions(options.scope(), options.allowedDrops(), options.allowedObjects(), switches);
    }

    Set<Consent> consents() {
        return Stream.concat(allowed.values().stream(), rounding.stream()).collect(toSet());
    }

    /** Allows drops of the plan that was made from the alignment. */
    void allow(List<SkippedDrop> drops, Alignment alignment) {
        drops.forEach(drop -> allowed.put(drop.sql(), Consent.to(drop.kind(), drop.subject(), alignment)));
        changed.run();
    }

    /** The consent, given here, that lets the step into the plan. */
    Optional<Consent> consentFor(Step step) {
        return Optional.ofNullable(allowed.get(step.sql()));
    }

    void revoke(Consent consent) {
        allowed.values().removeIf(consent::equals);
        changed.run();
    }

    boolean allowsRounding(List<Consent> consents) {
        return !consents.isEmpty() && rounding.containsAll(consents);
    }

    void setRounding(List<Consent> consents, boolean allow) {
        if (allow) {
            rounding.addAll(consents);
        } else {
            consents.forEach(rounding::remove);
        }
        changed.run();
    }

    void forgetConsents() {
        allowed.clear();
        rounding.clear();
    }

    /** Consent ends for good when its object changes or its statement leaves the plan. */
    void keepConsentsOf(PlanResult.Review review) {
        rounding.removeIf(consent -> !consent.holdsFor(review.alignment()));
        if (allowed.isEmpty()) {
            return;
        }
        Plan plan = review.shown();
        Set<Consent> inUse = Stream.concat(
                        plan.steps().stream().map(Step::sql),
                        plan.skipped().stream().map(SkippedDrop::sql))
                .map(allowed::get)
                .filter(Objects::nonNull)
                .collect(toSet());
        allowed.values().removeIf(consent -> !inUse.contains(consent) || !consent.holdsFor(review.alignment()));
    }
}
