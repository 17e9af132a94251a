package dev.pista.engine.planner;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.model.CompositeType;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.Domain;
import dev.pista.engine.model.EnumType;
import dev.pista.engine.model.Index;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Trigger;
import dev.pista.engine.model.View;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.SkippedDrop;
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
final class Gates {
    private final Draft draft;
    private final Map<Move, Move.Gate> held = new LinkedHashMap<>();

    /** Holds back each move without consent, the rest of its block, and all that cannot run without them. */
    Gates(Draft draft, MoveGraph graph, List<List<Move>> blocks) {
        this.draft = draft;
        Map<Move, List<Move>> neededFirst = new HashMap<>();
        graph.edges().stream()
                .filter(edge -> edge.strength() == Need.Strength.FIRM || edge.strength() == Need.Strength.REPLACEMENT)
                .forEach(edge -> neededFirst
                        .computeIfAbsent(edge.to(), move -> new ArrayList<>())
                        .add(edge.from()));
        for (List<Move> block : blocks) {
            Stream<Move.Gate> own =
                    block.stream().filter(move -> isClosed(move, draft.options)).map(move -> move.gate);
            Stream<Move.Gate> inherited = block.stream()
                    .flatMap(move -> neededFirst.getOrDefault(move, List.of()).stream())
                    .map(held::get);
            Stream.concat(own, inherited)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(gate -> block.forEach(move -> held.put(move, gate)));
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
        if ((object instanceof Index || object instanceof Constraint)
                && Draft.isTemporary(object.id().name())) {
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

    static boolean isClosed(Move move, PlanOptions options) {
        return move.gate != null && !options.allows(move.gate.kind(), move.gate.subject());
    }

    boolean holds(Move move) {
        return held.containsKey(move);
    }

    List<SkippedDrop> skipped() {
        List<SkippedDrop> skipped = new ArrayList<>();
        held.forEach((move, cause) -> {
            if (move.gate != null) {
                boolean closed = isClosed(move, draft.options);
                Move.Gate missing = closed ? move.gate : cause;
                String reason = closed
                        ? move.reason
                        : move.reason + ". It waits for the drop of " + draft.describe(cause.subject());
                boolean discards =
                        move.cautions.stream().anyMatch(caution -> caution.type() == Caution.Type.DISCARDS_DATA);
                skipped.add(new SkippedDrop(
                        move.gate.sql(),
                        reason,
                        missing.subject(),
                        missing.kind(),
                        discards,
                        draft.changes.rebuilds(move.action.subject()) && draft.changes.isAsked(move.action.subject()),
                        draft.position(move.action.subject())));
            }
        });
        return skipped;
    }

    /** Names each declared change that is left out although it is no drop itself. */
    List<Diagnostic> warnings() {
        Set<ObjectId> told = held.keySet().stream()
                .filter(move -> move.gate != null && !draft.changes.rebuilds(move.action.subject()))
                .map(move -> move.action.subject())
                .collect(toSet());
        List<Diagnostic> warnings = new ArrayList<>();
        held.forEach((move, cause) -> {
            ObjectId subject = move.action.subject();
            if (draft.changes.isAsked(subject) && told.add(subject)) {
                warnings.add(Diagnostic.warning(
                        "the change to " + draft.describe(subject) + " is left out: it needs " + needed(subject, cause)
                                + " (--allow-drop=" + cause.kind().label() + ")",
                        draft.position(subject)));
            }
        });
        return warnings;
    }

    private String needed(ObjectId subject, Move.Gate cause) {
        if (cause.kind() == DropKind.POLICY && cause.subject().kind() != Kind.POLICY) {
            return "the protection of " + draft.describe(cause.subject()) + " weakened";
        }
        return cause.subject().equals(subject)
                ? "to be dropped and created again"
                : draft.describe(cause.subject()) + " dropped first";
    }
}
