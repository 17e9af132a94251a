package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.BulkAlter;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.plan.action.TableClause;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.plan.rewrite.RowMapping;
import dev.pista.engine.plan.rewrite.Shadow;
import dev.pista.engine.plan.rewrite.ShadowDdl;
import dev.pista.engine.plan.rewrite.SwapSql;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the plain steps that shape one table out of a draft, and puts three in their place. {@code prepare} stands for
 * all that comes before the swap, and waits for what the new table uses. {@code exchange} gives the new table its name,
 * and {@code retire} drops the old one. Between them they provide what the plain steps did, so the rest of the plan
 * orders itself as usual. {@link RewritePhases} later spells {@code prepare} out.
 */
final class RewriteSteps {
    private static final Set<Fact.Type> ONCE_RETIRED = EnumSet.of(Fact.Type.RELEASED, Fact.Type.KEYS);

    private final PlanDraft draft;
    private final RewrittenTable table;
    private final Set<PendingStep> replaced = new LinkedHashSet<>();
    private final ShadowDesign design;
    private final Shadow shadow;
    private final PendingStep prepare;
    private final PendingStep exchange;
    private final PendingStep retire;
    private final Set<PendingStep> earlier = new HashSet<>();

    RewriteSteps(PlanDraft draft, RewrittenTable table) {
        this.draft = draft;
        this.table = table;
        Set<ObjectId> staying = new HashSet<>();
        for (PendingStep step : draft.steps()) {
            if (DropConsent.isClosed(step, draft.options)
                    && draft.changes.is(step.action.subject(), Difference.Change.DROP)
                    && !movesRows(step)) {
                staying.add(step.action.subject());
            } else if (isReplaced(step)) {
                replaced.add(step);
            }
        }
        draft.steps().removeAll(replaced);
        design = new ShadowDesign(draft, table, replacedActions(), staying);
        shadow = design.shadow();
        SwapSql swap = new SwapSql(shadow);
        List<TableMember> members = Stream.concat(shadow.members().stream(), design.unvalidated().stream())
                .toList();
        Name name = table.name();
        prepare = add(
                        new RewriteAction.OnHelpers(name, new ShadowDdl(shadow).create()),
                        "Create the new " + name + " in a private schema")
                .inUnit(null);
        exchange = add(
                        new RewriteAction.Exchange(
                                name,
                                swap.exchange(
                                        new RewriteAnnotations(draft, table, members).restoring(design.unvalidated())),
                                shadow.tables(),
                                members),
                        "Put the new " + name + " in the place of the old one")
                .after(prepare);
        retire = add(new RewriteAction.OnHelpers(name, swap.retire()), "Drop the old " + name)
                .after(exchange);
    }

    RewrittenTable table() {
        return table;
    }

    Shadow shadow() {
        return shadow;
    }

    PendingStep prepare() {
        return prepare;
    }

    PendingStep exchange() {
        return exchange;
    }

    Collection<ColumnClause.ChangeType> conversions() {
        return design.conversions();
    }

    /** What the plain steps say about the values that their conversions would round. */
    List<Caution> rounding() {
        return replaced.stream()
                .flatMap(step -> step.cautions.stream())
                .filter(caution -> caution.type() == Caution.Type.LOSES_PRECISION)
                .toList();
    }

    List<Action> replacedActions() {
        Stream<Action> types =
                new EarlyEnums(draft).heldBy(table.name()).stream().map(ObjectAction.Create::new);
        return Stream.concat(types, replaced.stream().map(step -> step.action)).toList();
    }

    @SuppressWarnings("ReferenceEquality") // A step is itself, whatever it holds.
    boolean isOwn(PendingStep step) {
        return step == exchange || step == retire;
    }

    private PendingStep add(Action action, String reason) {
        return draft.add(action, Phase.ALTER_COLUMN, reason)
                .inUnit(table.oldRoot().id())
                .standingAlone();
    }

    /** The table that a step is about, if any. */
    private Name home(PendingStep step) {
        Action action = step.action;
        if (action instanceof TableClause clause) {
            return clause.table();
        } else if (action instanceof IndexAction.CreateIndex create) {
            return create.index().table();
        } else if (action instanceof IndexAction.DropIndex drop) {
            return drop.index().table();
        } else if (action instanceof IndexAction.AttachIndex attach) {
            return attach.parent().table();
        }
        Kind kind = action.subject().kind();
        return kind == Kind.ROUTINE || kind == Kind.TYPE ? Name.bare("") : step.sortName;
    }

    private boolean isReplaced(PendingStep step) {
        Action action = step.action;
        if (!table.covers(home(step)) || step.phase == Phase.RENAME) {
            return false;
        } else if (action instanceof ConstraintClause clause) {
            return RewrittenTable.isBuiltIn(clause.constraint());
        } else if (action instanceof ColumnClause) {
            return !(action instanceof ColumnClause.AddIdentity
                    || action instanceof ColumnClause.AlterIdentity
                    || action instanceof ColumnClause.DropIdentity);
        } else if (action instanceof ObjectAction.Rename rename && rename.to().kind() != Kind.TABLE) {
            return rename.to().kind() != Kind.SEQUENCE;
        }
        return movesRows(step)
                || action instanceof IndexAction
                || action instanceof ObjectAction.CreateTable
                || (action instanceof TableSetting
                        && !(action instanceof TableSetting.EnableRowSecurity
                                || action instanceof TableSetting.ForceRowSecurity
                                || action instanceof TableSetting.SetFiring
                                || action instanceof TableSetting.DetachPartition));
    }

    /** Whether it is one of the plain steps that give a table another partition key. */
    private boolean movesRows(PendingStep step) {
        Action action = step.action;
        boolean dropsMember = action instanceof ConstraintClause
                || (action instanceof ObjectAction.Drop drop && drop.object() instanceof TableMember);
        return action instanceof ObjectAction.MoveRows
                || (step.alone
                        && !dropsMember
                        && draft.repartitions.all().stream()
                                .anyMatch(moved -> moved.unit().equals(step.unit)));
    }

    void write() {
        standInForReplaced();
        awaitWhatItUses();
        new EarlyEnums(draft).order(table.name(), prepare, retire);
        orderOwnSteps();
        new RewriteSequences(draft, table, this).write(replaced);
        setDefaults();
        if (table.after().stream()
                .anyMatch(wanted ->
                        !draft.future.members(wanted.name(), Statistics.class).isEmpty())) {
            PendingStep analyze = draft.add(
                    new ObjectAction.Analyze(table.name()),
                    Phase.FOREIGN_KEY,
                    "Gather the extended statistics of " + table.name());
            analyze.inUnit(null).after(retire);
            table.after()
                    .forEach(wanted -> draft.future
                            .members(wanted.name(), Statistics.class)
                            .forEach(statistics -> analyze.follows(Fact.ready(statistics.id()))));
        }
    }

    /** Has the step run in the swap, while the old table still has its name. */
    void runBefore(PendingStep step) {
        earlier.add(step);
        step.predecessors.removeIf(this::isOwn);
        step.replacements.clear();
        exchange.after(step).alongWith(step);
    }

    /** Has the step run in the swap, once the new table has its name. */
    void runAfter(PendingStep step) {
        step.after(exchange).alongWith(exchange);
    }

    /** The same, and before the old table is dropped. */
    void runBetween(PendingStep step) {
        runAfter(step);
        retire.after(step);
    }

    private void standInForReplaced() {
        for (ObjectId part : RewrittenTable.parts(table.before(), draft.current)) {
            // A step need not wait for what it releases itself, while others wait until the old table is gone.
            exchange.provides(Fact.released(part));
            retire.provides(Fact.released(part));
        }
        RewrittenTable.parts(table.after(), draft.future).stream()
                .filter(part -> part.kind() != Kind.SEQUENCE
                        || draft.current.backer(part).isPresent())
                .forEach(part -> exchange.provides(Fact.ready(part)));
        exchange.provides(new Fact(Fact.Type.DISTURBED, table.oldRoot().id()));
        for (PendingStep step : replaced) {
            step.provides.forEach(fact -> (ONCE_RETIRED.contains(fact.type()) ? retire : exchange).provides(fact));
            step.disturbances.stream()
                    .filter(disturbance ->
                            disturbance.target().kind() != Kind.TABLE || !draft.future.has(disturbance.target()))
                    .forEach(exchange.disturbances::add);
            step.cautions.stream()
                    .filter(caution -> caution.type() != Caution.Type.CHECKS_VALUES
                            && caution.type() != Caution.Type.LOSES_PRECISION
                            && !exchange.cautions.contains(caution))
                    .forEach(exchange.cautions::add);
            if (DropConsent.isClosed(step, draft.options)) {
                exchange.gate = step.gate;
            }
        }
        for (ColumnClause.ChangeType change : design.conversions()) {
            table.before()
                    .forEach(old -> exchange.disturbs(
                            ObjectId.member(
                                    Kind.COLUMN, old.name(), change.column().name()),
                            PendingStep.Disturbance.Type.RETYPE));
        }
        Set<Fact> own = Stream.of(exchange, retire)
                .flatMap(step -> step.provides.stream())
                .collect(toSet());
        replaced.stream()
                .flatMap(step -> step.needs.stream())
                .filter(need -> need.fact().type() == Fact.Type.FREE && !own.contains(need.fact()))
                .forEach(exchange.needs::add);
        for (PendingStep step : draft.steps()) {
            step.replacements.removeAll(replaced);
            if (step.predecessors.removeAll(replaced)) {
                step.after(exchange);
            }
            if (step.companions.removeAll(replaced)) {
                step.alongWith(exchange);
            }
        }
        replaced.stream()
                .flatMap(step -> step.companions.stream())
                .filter(step -> !replaced.contains(step))
                .forEach(exchange::alongWith);
    }

    private void awaitWhatItUses() {
        for (Table wanted : shadow.tables()) {
            prepare.uses(draft.references.of(wanted));
            wanted.columns()
                    .forEach(
                            column -> prepare.uses(draft.references.of(column)).uses(draft.references.ofValue(column)));
        }
        Stream.concat(shadow.members().stream(), design.unvalidated().stream())
                .forEach(member -> prepare.uses(draft.references.of(member)));
        shadow.rows().values().stream()
                .filter(value -> value.origin() != RowMapping.Value.Origin.KEPT)
                .forEach(value -> prepare.uses(
                        draft.references.ofText(value.column().id(), new Expression(value.expression()), null)));
        Set<Fact> own = new HashSet<>(exchange.provides);
        prepare.needs.removeIf(need -> own.contains(need.fact()));
        draft.steps().stream()
                .filter(step -> step.phase == Phase.RENAME || step.phase == Phase.RENAME_SCHEMA)
                .forEach(prepare::after);
    }

    /** The steps on the table that the copy does not stand for. */
    private void orderOwnSteps() {
        List<PendingStep> steps = draft.steps().stream()
                .filter(step -> !(step.action instanceof RewriteAction) && step.phase != Phase.RENAME)
                .toList();
        for (PendingStep step : steps) {
            Action action = step.action;
            if (action instanceof ColumnClause.DropIdentity drop && table.covers(drop.table())) {
                runBeforeWithChain(step);
            } else if (action instanceof TableSetting.DetachPartition detach && table.covers(detach.partition())) {
                throw table.declined("its partition " + detach.partition() + " also gets another bound. "
                        + RewriteLimits.TWO_APPLIES);
            } else if ((action instanceof TableSetting.DetachPartition detach && table.covers(detach.table()))
                    || (action instanceof ObjectAction.Drop drop
                            && drop.object() instanceof Table partition
                            && !DropConsent.isClosed(step, draft.options)
                            && partition.parents().stream().anyMatch(table::covers))) {
                earlier.add(step);
                prepare.after(step);
            }
        }
        for (PendingStep step : steps) {
            if (earlier.contains(step) || DropConsent.isClosed(step, draft.options) || !table.covers(home(step))) {
                continue;
            }
            if (step.action instanceof ConstraintClause.DropConstraint
                    || (step.action instanceof ObjectAction.Drop drop && drop.object() instanceof TableMember)) {
                runBefore(step);
            } else if (!draft.changes.isValidatedAfterSwap(step.action.subject())
                    && !(step.action instanceof ConstraintClause)) {
                runAfter(step);
            }
        }
        steps.forEach(this::orderForeignKey);
    }

    private void runBeforeWithChain(PendingStep step) {
        runBefore(step);
        step.predecessors.forEach(this::runBeforeWithChain);
    }

    /**
     * A foreign key is in force again when the swap commits, and is validated afterwards. A partitioned table's can only
     * follow then, when it takes over those of the partitions.
     */
    private void orderForeignKey(PendingStep step) {
        ObjectId id = step.action.subject();
        if (step.action instanceof ConstraintClause.AddConstraint add
                && add.constraint().body() instanceof Constraint.ForeignKey key
                && (table.covers(add.table()) || table.covers(key.target()))) {
            if (!add.constraint().valid()) {
                runAfter(step);
            } else {
                step.after(exchange).inUnit(null);
                draft.steps().stream()
                        .filter(other -> other.action instanceof ObjectAction.Comment
                                && other.action.subject().equals(id))
                        .forEach(other -> other.inUnit(null));
            }
        }
    }

    /** A default may use what the swap makes again, so the new table gets its defaults last. They reach its partitions. */
    private void setDefaults() {
        Map<ObjectId, @Nullable Expression> set = new HashMap<>();
        Map<Name, PendingStep> last = new HashMap<>();
        for (Table wanted : table.after()) {
            Table.Partition place = wanted.partition();
            Map<List<String>, List<ColumnClause.SetDefault>> byPath = new LinkedHashMap<>();
            for (Column column : design.columns(wanted)) {
                Expression now = place != null
                        ? set.get(ObjectId.member(Kind.COLUMN, place.parent(), column.name()))
                        : shadow.tables()
                                .get(0)
                                .column(column.name())
                                .orElseThrow()
                                .defaultValue();
                Expression value = column.defaultValue();
                set.put(column.id(), value);
                if (place != null ? !Objects.equals(now, value) : now != null || value != null) {
                    byPath.computeIfAbsent(
                                    draft.declared.searchPath(column.id().withKind(Kind.DEFAULT)),
                                    path -> new ArrayList<>())
                            .add(new ColumnClause.SetDefault(column, value));
                }
            }
            last.put(wanted.name(), place == null ? exchange : requireNonNull(last.get(place.parent())));
            byPath.forEach((path, clauses) -> {
                Action action =
                        clauses.size() == 1 ? clauses.get(0) : new BulkAlter(wanted.name(), List.copyOf(clauses));
                PendingStep step = add(action, "Set the defaults of the new " + wanted.name())
                        .after(last.get(wanted.name()));
                step.searchPath = path;
                clauses.forEach(clause -> step.uses(draft.references.ofValue(clause.column())));
                last.put(wanted.name(), step);
            });
        }
    }
}
