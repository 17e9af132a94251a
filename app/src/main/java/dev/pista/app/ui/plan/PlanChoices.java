package dev.pista.app.ui.plan;

import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.workflow.review.Change;
import dev.pista.engine.workflow.suggest.Consent;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;

/** What the user has chosen in the window, on top of the project's options. None of it is stored. */
final class PlanChoices {
    private final Runnable changed;
    private final BooleanProperty online = new SimpleBooleanProperty();

    /** By the statement that each was given for. */
    private final Map<String, Consent> allowed = new HashMap<>();

    private final Set<Consent> rounding = new HashSet<>();
    private final ObjectProperty<Set<Change>> leftOut = new SimpleObjectProperty<>(Set.of());

    PlanChoices(Runnable changed) {
        this.changed = changed;
        online.addListener((property, old, on) -> changed.run());
    }

    BooleanProperty onlineProperty() {
        return online;
    }

    /** The options with all that was chosen. The consents go separately, since each is checked against its object. */
    Wishes wishes(PlanOptions options, Workspace workspace) {
        Set<PlanOptions.Switch> switches = new HashSet<>(options.switches());
        switches.remove(PlanOptions.Switch.ONLINE);
        if (online.get()) {
            switches.add(PlanOptions.Switch.ONLINE);
        }
        OpenProject project = workspace.projectProperty().get();
        return new Wishes(
                new PlanOptions(
                        options.scope(),
                        options.allowedDrops(),
                        options.allowedObjects(),
                        switches,
                        options.leftAlone()),
                Stream.concat(allowed.values().stream(), rounding.stream()).collect(toSet()),
                leftOut.get(),
                workspace.oneTransactionProperty().get(),
                project == null ? List.of() : project.config().refusedHazards());
    }

    /** What was asked to be left out, without what depends on it. */
    Set<Change> leftOut() {
        return leftOut.get();
    }

    BooleanBinding leavesOut() {
        return leftOut.isNotEqualTo(Set.of());
    }

    void setLeftOut(Set<Change> changes) {
        leftOut.set(Set.copyOf(changes));
        changed.run();
    }

    void forgetLeftOut() {
        leftOut.set(Set.of());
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

    /**
     * Consent ends for good when its object changes or its statement leaves the plan. A change stays left out until no
     * change is left at all, so that an edit in passing cannot bring it back unnoticed.
     */
    void keepWhatHolds(Planned review) {
        if (review.shown().isEmpty() && review.review().leftOut().isEmpty()) {
            forgetLeftOut();
        }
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
