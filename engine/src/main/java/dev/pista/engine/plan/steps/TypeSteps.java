package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.RangeType;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.text.Quoting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Creates, changes and drops enums, domains, composite types and ranges. */
final class TypeSteps {
    /** What a domain itself can use through nothing but its default. */
    static final Set<Kind> ONLY_IN_DEFAULTS = Set.of(Kind.ROUTINE, Kind.OPERATOR, Kind.SEQUENCE);

    private final PlanDraft draft;
    private final Map<Name, List<DomainConstraint>> changedConstraints;

    TypeSteps(PlanDraft draft) {
        this.draft = draft;
        changedConstraints = draft.changes.all().stream()
                .map(Difference::after)
                .filter(DomainConstraint.class::isInstance)
                .map(DomainConstraint.class::cast)
                .collect(groupingBy(DomainConstraint::domain));
    }

    static boolean retypesAttribute(CompositeType before, CompositeType after) {
        return after.attributes().stream()
                .anyMatch(attribute -> attribute(before, attribute.name())
                        .filter(old -> !old.equals(attribute))
                        .isPresent());
    }

    void write(Difference change) {
        if (change.drops()) {
            drop(change.before(UserType.class), (UserType) change.after());
        }
        if (change.creates()) {
            create(change.after(UserType.class));
        } else if (change.after() instanceof EnumType wanted) {
            addValues(change.before(EnumType.class), wanted);
        } else if (change.after() instanceof Domain wanted) {
            alterDomain(change.before(Domain.class), wanted);
        } else if (change.after() instanceof CompositeType wanted) {
            alterAttributes(change.before(CompositeType.class), wanted);
        }
    }

    void writeConstraint(Difference change) {
        if (change.drops()) {
            draft.drop(
                    new ObjectAction.Drop(change.before(DomainConstraint.class)),
                    change.before(DomainConstraint.class),
                    Phase.TYPE);
        }
        if (change.after() instanceof DomainConstraint wanted) {
            if (change.creates()) {
                boolean valid = wanted.valid() || draft.options.has(PlanOptions.Switch.ASSUME_VALIDATED);
                draft.create(
                                new ObjectAction.Create(
                                        new DomainConstraint(wanted.domain(), wanted.name(), wanted.check(), valid)),
                                wanted,
                                Phase.TYPE)
                        .provides(Fact.about(Fact.Type.SHAPED, wanted.domain()));
            } else {
                draft.add(
                                new TypeAction.ValidateDomainConstraint(wanted),
                                Phase.TYPE,
                                "Validate " + PlanDraft.describe(wanted))
                        .uses(draft.references.of(wanted))
                        .provides(Fact.about(Fact.Type.SHAPED, wanted.domain()));
            }
        }
    }

    private void create(UserType type) {
        if (type instanceof EnumType values && new EarlyEnums(draft).create(values)) {
            return;
        }
        if (!(type instanceof Domain domain)) {
            draft.create(new ObjectAction.Create(type), type, Phase.TYPE);
            return;
        }
        List<DomainConstraint> inline = changedConstraints.getOrDefault(domain.name(), List.of()).stream()
                .filter(constraint -> constraint.valid() && !draft.changes.isSeparate(constraint.id()))
                .toList();
        ObjectId value = defaultOf(domain.name());
        boolean separate = draft.changes.isSeparate(value);
        Domain written = separate
                ? new Domain(domain.name(), domain.base(), domain.collation(), null, domain.notNull())
                : domain;
        PendingStep step = draft.create(new TypeAction.CreateDomain(written, inline), domain, Phase.TYPE)
                .uses(draft.references.ofText(domain.id(), written.defaultValue(), null), value);
        if (domain.defaultValue() == null) {
            // It takes the default that its base type has at this moment.
            step.follows(Fact.about(Fact.Type.SETTLED, domain.base().name()));
        }
        for (DomainConstraint constraint : inline) {
            draft.claim(constraint.id());
            step.provides(Fact.ready(constraint.id())).uses(draft.references.of(constraint), constraint.id());
        }
        if (separate) {
            setDefault(domain).after(step);
        } else if (domain.dropsBaseDefault()) {
            draft.add(
                            new TypeAction.SetDomainDefault(domain.name(), null),
                            Phase.TYPE,
                            "Drop the default that " + domain.name() + " takes from its base type")
                    .after(step)
                    .alongWith(step)
                    .provides(Fact.ready(domain.id()));
        }
    }

    /** A type that columns hold is set aside under another name until they have moved to its replacement. */
    private void drop(UserType type, @Nullable UserType replacement) {
        ObjectId id = type.id();
        PendingStep step;
        if (replacement != null && draft.inputs.isStored(id)) {
            if (type instanceof RangeType) {
                draft.refuse(
                        id,
                        "cannot change range type " + type.name()
                                + " while columns hold it: declare the new range under another name and give the columns that type");
            }
            ObjectId spare = id.withName(PlanDraft.temporary(type.name(), "old").name());
            PendingStep setAside = draft.add(
                            new ObjectAction.Rename(id, spare, Designations.of(type)),
                            Phase.TYPE,
                            "Set " + PlanDraft.describe(type) + " aside, since this change cannot be made in place")
                    .inUnit(id)
                    .provides(Fact.free(id))
                    .disturbs(id, PendingStep.Disturbance.Type.SET_ASIDE);
            takeConstraints(setAside, type);
            dropChecksInTheWay(setAside, type);
            dropDefaultInTheWay(setAside, type);
            SchemaObject renamed = new Renamer(new Renames(Map.of(id, spare), Map.of())).rename(type);
            step = draft.add(new ObjectAction.Drop(renamed), Phase.DROP, "Drop the old " + PlanDraft.describe(type))
                    .inUnit(id)
                    .after(setAside)
                    .provides(Fact.released(id));
            step.disturbances.add(new PendingStep.Disturbance(id, PendingStep.Disturbance.Type.DROP));
        } else {
            step = draft.drop(new ObjectAction.Drop(type), type, Phase.DROP);
            takeConstraints(step, type);
            if (draft.changes.isSeparate(defaultOf(type.name()))) {
                dropDefaultInTheWay(step, type);
            } else if (replacement == null) {
                step.provides(Fact.released(defaultOf(type.name())));
            }
        }
        if (replacement != null) {
            lost(type, replacement).ifPresent(what -> {
                step.gate = new PendingStep.Gate(DropConsent.kind(type, false).orElseThrow(), id, Ddl.drop(type));
                step.caution(Caution.Type.DISCARDS_DATA, what);
            });
        }
    }

    private void takeConstraints(PendingStep step, UserType type) {
        draft.inputs.dependents(type.id()).stream()
                .filter(part -> part.kind() == Kind.DOMAIN_CONSTRAINT
                        && part.parentName().equals(type.name()))
                .forEach(part -> {
                    PendingStep release = step;
                    if (draft.changes.isSeparate(part) && draft.changes.is(type.id(), Difference.Change.DROP)) {
                        DomainConstraint check = (DomainConstraint) requireNonNull(draft.current.get(part));
                        release = draft.add(
                                        new ObjectAction.Drop(check),
                                        Phase.TYPE,
                                        "Drop " + PlanDraft.describe(check) + ", whose domain goes")
                                .alongWith(step);
                        step.after(release);
                    }
                    release.provides(Fact.released(part));
                });
    }

    /** A domain that is set aside keeps its checks, and with them the routines that they call. */
    private void dropChecksInTheWay(PendingStep setAside, UserType type) {
        for (ObjectId id : draft.inputs.dependents(type.id())) {
            if (draft.current.get(id) instanceof DomainConstraint check
                    && check.domain().equals(type.name())
                    && draft.inputs.dependencies().needs(id).stream()
                            .anyMatch(used -> used.kind() == Kind.TYPE
                                    ? draft.changes.is(used, Difference.Change.DROP)
                                    : draft.changes.drops(used))) {
                setAside.after(draft.add(
                                new ObjectAction.Drop(check),
                                Phase.TYPE,
                                "Drop " + PlanDraft.describe(check) + " from the old domain")
                        .inUnit(type.id()));
            }
        }
    }

    private void dropDefaultInTheWay(PendingStep leave, UserType type) {
        if (type instanceof Domain
                && draft.inputs.dependencies().needs(type.id()).stream()
                        .anyMatch(used -> ONLY_IN_DEFAULTS.contains(used.kind()) && draft.changes.drops(used))) {
            leave.after(draft.add(
                            new TypeAction.SetDomainDefault(type.name(), null),
                            Phase.TYPE,
                            "Drop the default of the old domain " + type.name())
                    .provides(Fact.released(defaultOf(type.name())))
                    .alongWith(leave));
        }
    }

    static ObjectId defaultOf(Name domain) {
        return ObjectId.member(Kind.DEFAULT, domain, "");
    }

    private static Optional<String> lost(UserType before, UserType after) {
        if (before instanceof EnumType old && after instanceof EnumType wanted) {
            List<String> removed = old.values().stream()
                    .filter(value -> !wanted.values().contains(value))
                    .map(Quoting::literal)
                    .toList();
            return removed.isEmpty()
                    ? Optional.empty()
                    : Optional.of("Removes " + String.join(", ", removed) + " from " + old.name()
                            + "; the plan fails if a row holds that.");
        }
        if (before instanceof CompositeType old && after instanceof CompositeType wanted) {
            return old.attributes().stream()
                    .filter(attribute -> attribute(wanted, attribute.name()).isEmpty())
                    .findFirst()
                    .map(attribute -> "Discards the values of " + old.name() + "." + quote(attribute.name()) + ".");
        }
        return before.getClass() == after.getClass()
                ? Optional.empty()
                : Optional.of("Replaces " + before.name() + " with another kind of type.");
    }

    private void addValues(EnumType before, EnumType after) {
        Set<String> existing = Set.copyOf(before.values());
        PendingStep previous = null;
        for (int i = 0; i < after.values().size(); i++) {
            String value = after.values().get(i);
            if (!existing.contains(value)) {
                String neighbour = i > 0
                        ? after.values().get(i - 1)
                        : before.values().isEmpty() ? null : before.values().get(0);
                previous = draft.add(
                                new TypeAction.AddEnumValue(after.name(), value, neighbour, i == 0),
                                Phase.TYPE,
                                "Add the value " + literal(value) + " to " + after.name())
                        .after(previous)
                        .provides(Fact.ready(after.id()));
            }
        }
    }

    private void alterDomain(Domain before, Domain declared) {
        Domain after = draft.equivalence.effective(declared);
        boolean reset = draft.changes.resets(after.id()) && before.defaultValue() != null;
        if (reset || !draft.equivalence.sameDefault(before, declared)) {
            PendingStep drop = null;
            if (reset || after.defaultValue() == null) {
                drop = draft.add(
                                new TypeAction.SetDomainDefault(after.name(), null),
                                Phase.TYPE,
                                "Drop the default of " + after.name())
                        .provides(Fact.about(Fact.Type.SETTLED, after.name()))
                        .provides(Fact.released(after.id()))
                        .inUnit(after.id());
            }
            if (after.defaultValue() != null) {
                PendingStep set = draft.afterCauses(setDefault(after), after.id())
                        .after(drop)
                        .inUnit(after.id());
                if (drop == null) {
                    set.provides(Fact.released(after.id())).fallback = after.id();
                }
            }
        }
        if (before.notNull() != after.notNull()) {
            draft.add(
                            new TypeAction.SetDomainNotNull(after.name(), after.notNull()),
                            Phase.TYPE,
                            (after.notNull() ? "Set NOT NULL on " : "Drop NOT NULL from ") + after.name())
                    .provides(Fact.about(Fact.Type.SHAPED, after.name()));
        }
    }

    private PendingStep setDefault(Domain domain) {
        return draft.add(
                        new TypeAction.SetDomainDefault(domain.name(), domain.defaultValue()),
                        Phase.TYPE,
                        "Set the default of " + domain.name())
                .provides(Fact.about(Fact.Type.SETTLED, domain.name()))
                .uses(draft.references.ofText(domain.id(), domain.defaultValue(), null));
    }

    private void alterAttributes(CompositeType before, CompositeType after) {
        for (Attribute old : before.attributes()) {
            if (attribute(after, old.name()).isEmpty()) {
                ObjectId id = ObjectId.member(Kind.COLUMN, before.name(), old.name());
                changeAttribute(after, old, null, "Drop " + id.label() + ", which the desired schema lacks")
                        .provides(Fact.released(after.id()))
                        .disturbs(id, PendingStep.Disturbance.Type.DROP)
                        .gatedBy(DropKind.COMPOSITE_TYPE, id)
                        .caution(Caution.Type.DISCARDS_DATA, "Discards the values of " + id.label() + ".");
            }
        }
        for (Attribute wanted : after.attributes()) {
            Attribute old = attribute(before, wanted.name()).orElse(null);
            ObjectId id = ObjectId.member(Kind.COLUMN, after.name(), wanted.name());
            if (!wanted.equals(old)) {
                PendingStep step = changeAttribute(
                                after, old, wanted, (old == null ? "Add " : "Change the type of ") + id.label())
                        .uses(draft.references.of(after))
                        .provides(Fact.ready(after.id()))
                        .provides(Fact.ready(id));
                if (old != null) {
                    step.provides(Fact.released(after.id())).disturbs(id, PendingStep.Disturbance.Type.RETYPE);
                }
            }
        }
    }

    private PendingStep changeAttribute(
            CompositeType type, @Nullable Attribute before, @Nullable Attribute after, String reason) {
        PendingStep step = draft.add(new TypeAction.ChangeAttribute(type.name(), before, after), Phase.TYPE, reason)
                .provides(Fact.about(Fact.Type.SHAPED, type.name()));
        draft.inputs.dependents(type.id()).stream()
                .filter(id -> id.kind() == Kind.TABLE)
                .forEach(table ->
                        step.needs(Fact.released(table)).provides(Fact.about(Fact.Type.SHAPED, table.qualifiedName())));
        return step;
    }

    private static Optional<Attribute> attribute(CompositeType type, String name) {
        return TypeStructure.named(type.attributes(), name);
    }
}
