package dev.pista.engine.workflow.review;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.schema.View;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Sums a plan up table by table. */
final class TableSummaries {
    private final Snapshot snapshot;
    private final Alignment alignment;
    private final Renames back;
    private final DeclaredChanges changes;
    private final Map<Name, Tally> tables = new LinkedHashMap<>();

    private static final class Tally {
        final List<Item> items = new ArrayList<>();
        final Set<Integer> steps = new TreeSet<>();
        final List<Risk> risks = new ArrayList<>();
        final List<Effect> effects = new ArrayList<>();
    }

    TableSummaries(Snapshot snapshot, Alignment alignment, DeclaredChanges changes) {
        this.snapshot = snapshot;
        this.alignment = alignment;
        this.changes = changes;
        back = alignment.renames().inverse();
    }

    List<TableSummary> of(Plan plan, List<Item> items) {
        for (Item item : items) {
            Rewrite.Part part = plan.steps().get(item.firstStep()).rewrite();
            List<Name> own = part == null
                    ? Stream.ofNullable(item.table()).toList()
                    : part.rewrite().copies().stream().map(Rewrite.Copy::table).toList();
            for (Name table : own) {
                Tally tally = tally(table);
                tally.items.add(item);
                tally.steps.addAll(item.steps());
            }
        }
        addLocks(plan.steps());
        return tables.entrySet().stream()
                .map(entry -> summary(entry.getKey(), entry.getValue()))
                .sorted(TableSummary.BY_RISK)
                .toList();
    }

    /** Backwards, since a lock lasts for the longest work from its step to the end of its transaction. */
    private void addLocks(List<Step> steps) {
        Effect later = null;
        for (int index = steps.size() - 1; index >= 0; index--) {
            Impact impact = steps.get(index).impact();
            Effect longest = Risk.longest(Stream.concat(impact.effects().stream(), Stream.ofNullable(later)));
            for (Effect effect : impact.effects()) {
                Tally tally = tally(renamed(effect.table()));
                tally.effects.add(effect);
                tally.steps.add(index);
                // A weak lock blocks nobody however long other tables take.
                tally.risks.add(Risk.of(
                        effect.lock(), effect.lock().blocksWrites() ? longest : Risk.longest(Stream.of(effect))));
            }
            for (RelationLock other : impact.otherLocks()) {
                Name name = renamed(other.relation());
                if (alignment.current().view(name) != null && other.lock().blocksWrites()) {
                    tally(name).steps.add(index);
                    tally(name).risks.add(Risk.of(other.lock(), longest));
                }
            }
            later = impact.heldLocks().isEmpty() ? null : longest;
        }
    }

    /** A step that comes before a rename knows the table by its old name. */
    private Name renamed(Name name) {
        Schema current = alignment.current();
        return current.has(current.relationId(name))
                ? name
                : alignment.renames().relationOrType(name);
    }

    private Tally tally(Name table) {
        return tables.computeIfAbsent(table, name -> new Tally());
    }

    private TableSummary summary(Name name, Tally tally) {
        Schema current = alignment.current();
        ObjectId id = (current.has(current.relationId(name)) ? current : alignment.future()).relationId(name);
        Status status = tally.items.isEmpty()
                ? Status.IDENTICAL
                : changes.about(id)
                        .filter(delta -> tally.items.stream().anyMatch(item -> id.equals(item.object())))
                        .map(Delta::status)
                        .orElse(Status.CHANGED);
        boolean stored = !tally.effects.isEmpty()
                || current.table(name) != null
                || (current.get(id) instanceof View view && view.materialized());
        TableSize size = tally.effects.stream()
                .map(Effect::size)
                .filter(Objects::nonNull)
                .max(Comparator.comparingLong(TableSize::bytes))
                .orElse(stored ? snapshot.sizes().get(back.relationOrType(name)) : null);
        Risk risk = Risk.highest(tally.risks.stream());
        return new TableSummary(
                id,
                status,
                words(id, status, tally.items),
                tally.items,
                List.copyOf(tally.steps),
                risk,
                risk.longest() != null && !renamed(risk.longest().table()).equals(name),
                tally.risks.stream()
                        .map(Risk::lock)
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                tally.effects.stream()
                        .map(Effect::work)
                        .max(Comparator.naturalOrder())
                        .orElse(Work.NONE),
                size,
                stored,
                tally.items.stream().flatMap(item -> item.losses().stream()).toList());
    }

    private String words(ObjectId id, Status status, List<Item> items) {
        return switch (status) {
            case ADDED -> "new " + changes.deltas.noun(id);
            case REMOVED -> "drops the " + changes.deltas.noun(id);
            case IDENTICAL -> "only locked or read, for another change";
            case CHANGED -> parts(id, items);
        };
    }

    /** Counts objects and not steps, by what happens to them. */
    private String parts(ObjectId id, List<Item> items) {
        Map<String, Map<String, List<ObjectId>>> byVerb = new LinkedHashMap<>();
        Stream.of("rewrites", "drops", "renames", "changes", "rebuilds", "adds")
                .forEach(verb -> byVerb.put(verb, new LinkedHashMap<>()));
        Set<ObjectId> counted = new HashSet<>();
        for (Item item : items) {
            ObjectId object = item.form() == Item.Form.ONLINE_REWRITE ? id : requireNonNull(item.object());
            if (counted.add(object)) {
                requireNonNull(byVerb.get(verb(item, object)))
                        .computeIfAbsent(changes.deltas.noun(object), noun -> new ArrayList<>())
                        .add(object);
            }
        }
        return byVerb.entrySet().stream()
                .filter(verb -> !verb.getValue().isEmpty())
                .map(verb -> verb.getValue().entrySet().stream()
                        .map(noun -> noun.getValue().contains(id)
                                ? "the " + noun.getKey()
                                : count(noun.getValue(), noun.getKey()))
                        .collect(joining(", ", verb.getKey() + " ", "")))
                .collect(joining("; "));
    }

    /** A single column is named. Other names are mostly generated, and too long. */
    private static String count(List<ObjectId> objects, String noun) {
        if (objects.size() == 1 && objects.get(0).kind() == Kind.COLUMN) {
            return noun + " " + quote(objects.get(0).name());
        }
        return objects.size() > 1 && noun.equals("policy")
                ? Words.number(objects.size()) + " policies"
                : Words.count(objects.size(), noun.equals("statistics") ? "statistics object" : noun);
    }

    private String verb(Item item, ObjectId object) {
        if (item.form() != Item.Form.STEP) {
            return item.form() == Item.Form.REBUILD ? "rebuilds" : "rewrites";
        } else if (!alignment.current().has(object)) {
            return "adds";
        } else if (!alignment.future().has(object)) {
            return "drops";
        }
        return back.objects().containsKey(object) ? "renames" : "changes";
    }
}
