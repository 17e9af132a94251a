package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Diagnostic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which drops need consent, and what is held back when it is missing. */
final class DropConsent {
    private final PlanDraft draft;
    private final Map<PendingStep, PendingStep.Gate> held = new LinkedHashMap<>();

    /** Holds back each step without consent, the rest of its block, and all that cannot run without them. */
    DropConsent(PlanDraft draft, StepGraph graph, List<List<PendingStep>> blocks) {
        this.draft = draft;
        Map<PendingStep, List<PendingStep>> neededFirst = new HashMap<>();
        graph.edges().stream()
                .filter(edge -> edge.strength() == Need.Strength.FIRM || edge.strength() == Need.Strength.REPLACEMENT)
                .forEach(edge -> neededFirst
                        .computeIfAbsent(edge.to(), step -> new ArrayList<>())
                        .add(edge.from()));
        for (List<PendingStep> block : blocks) {
            Stream<PendingStep.Gate> own =
                    block.stream().filter(step -> isClosed(step, draft.options)).map(step -> step.gate);
            Stream<PendingStep.Gate> inherited = block.stream()
                    .flatMap(step -> neededFirst.getOrDefault(step, List.of()).stream())
                    .map(held::get);
            Stream.concat(own, inherited)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(gate -> block.forEach(step -> held.put(step, gate)));
        }
    }

    /** What {@code --allow-drop} must name; empty where the drop loses nothing. */
    static Optional<DropKind> kind(SchemaObject object, boolean comesBack) {
        if (comesBack) {
            boolean gated = object instanceof View
                    || object.id().kind() == Kind.ROUTINE
                    || (object instanceof Trigger trigger && trigger.constraint() != null);
            return gated ? kind(object, false) : Optional.empty();
        }
        if ((object instanceof Index || object instanceof Constraint || object instanceof EnumType)
                && PlanDraft.isTemporary(object.id().name())) {
            return Optional.empty(); // What a stopped run has left was never declared, yet it restricts clients.
        }
        return Optional.ofNullable(
                switch (object.id().kind()) {
                    case TYPE ->
                        object instanceof EnumType
                                ? DropKind.ENUM
                                : object instanceof Domain
                                        ? DropKind.DOMAIN
                                        : object instanceof CompositeType
                                                ? DropKind.COMPOSITE_TYPE
                                                : DropKind.RANGE_TYPE;
                    case CONSTRAINT ->
                        ((Constraint) object).body() instanceof Constraint.ForeignKey
                                ? DropKind.FOREIGN_KEY
                                : DropKind.CONSTRAINT;
                    case OPERATOR, OPERATOR_CLASS, OPERATOR_FAMILY -> DropKind.OPERATOR;
                    case TEXT_SEARCH_PARSER, TEXT_SEARCH_TEMPLATE, TEXT_SEARCH_DICTIONARY, TEXT_SEARCH_CONFIGURATION ->
                        DropKind.TEXT_SEARCH;
                    case SERVER, FOREIGN_DATA_WRAPPER -> DropKind.SERVER;
                    case DEFAULT, DOMAIN_CONSTRAINT, DEFAULT_PRIVILEGES -> null;
                    case SCHEMA,
                            EXTENSION,
                            COLLATION,
                            SEQUENCE,
                            ROUTINE,
                            CAST,
                            TABLE,
                            COLUMN,
                            INDEX,
                            STATISTICS,
                            VIEW,
                            TRIGGER,
                            RULE,
                            POLICY,
                            PUBLICATION,
                            EVENT_TRIGGER -> DropKind.valueOf(object.id().kind().name());
                });
    }

    static boolean mayDrop(SchemaObject omitted, PlanOptions options) {
        return kind(omitted, false)
                .map(kind -> options.allows(kind, omitted.id()))
                .orElse(true);
    }

    static boolean isClosed(PendingStep step, PlanOptions options) {
        return step.gate != null && !options.allows(step.gate.kind(), step.gate.subject());
    }

    /** The consent for want of which the step is held back. */
    Optional<PendingStep.Gate> missing(PendingStep step) {
        return Optional.ofNullable(held.get(step));
    }

    boolean holds(PendingStep step) {
        return held.containsKey(step);
    }

    List<SkippedDrop> skipped() {
        List<SkippedDrop> skipped = new ArrayList<>();
        held.forEach((step, cause) -> {
            if (step.gate != null) {
                boolean closed = isClosed(step, draft.options);
                PendingStep.Gate missing = closed ? step.gate : cause;
                String reason = closed
                        ? step.reason
                        : step.reason + ". It waits for the drop of " + draft.describe(cause.subject());
                boolean discards =
                        step.cautions.stream().anyMatch(caution -> caution.type() == Caution.Type.DISCARDS_DATA);
                skipped.add(new SkippedDrop(
                        step.gate.sql(),
                        reason,
                        missing.subject(),
                        missing.kind(),
                        discards,
                        draft.changes.rebuilds(step.action.subject()) && draft.changes.isAsked(step.action.subject()),
                        draft.position(step.action.subject())));
            }
        });
        return skipped;
    }

    /** Names each declared change that is left out although it is no drop itself. */
    List<Diagnostic> warnings() {
        Set<ObjectId> told = held.keySet().stream()
                .filter(step -> step.gate != null && !draft.changes.rebuilds(step.action.subject()))
                .map(step -> step.action.subject())
                .collect(toSet());
        List<Diagnostic> warnings = new ArrayList<>();
        held.forEach((step, cause) -> {
            ObjectId subject = step.action.subject();
            if (draft.changes.isAsked(subject) && told.add(subject)) {
                warnings.add(Diagnostic.warning(
                        "the change to " + draft.describe(subject) + " is left out: it needs " + needed(subject, cause)
                                + " (--allow-drop=" + cause.kind().label() + ")",
                        draft.position(subject)));
            }
        });
        return warnings;
    }

    private String needed(ObjectId subject, PendingStep.Gate cause) {
        if (cause.kind() == DropKind.POLICY && cause.subject().kind() != Kind.POLICY) {
            return "the protection of " + draft.describe(cause.subject()) + " weakened";
        }
        return cause.subject().equals(subject)
                ? "to be dropped and created again"
                : draft.describe(cause.subject()) + " dropped first";
    }
}
