package dev.pista.engine.workflow.revert;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.catalog.BuiltIns;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.sync.Overlay;
import dev.pista.engine.workflow.sync.Portability;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The database as it is now, but for what a run has changed, which is as it was before. It compares three states under
 * the names from before the run. What differs between the first two is the run's, and what differs between the last two
 * has changed since.
 */
final class Restoration {
    private static final Position NOWHERE = new Position("the database", 1, 1, 0, 0);

    private final RecordedRun run;
    private final Snapshot database;
    private final OldNames names;
    private final Schema before;
    private final Schema after;
    private final Schema now;

    private final Set<ObjectId> taken = new LinkedHashSet<>();
    private final Set<ObjectId> changedSince = new TreeSet<>();
    private final List<Diagnostic> warnings = new ArrayList<>();
    private final Schema wanted;

    Restoration(RecordedRun run, Snapshot database) {
        this.run = run;
        this.database = database;
        names = new OldNames(database.schema(), run.renames(), run::mayHaveCreated);
        now = names.schema();
        before = run.before();
        after = run.after(now);
        Stream.concat(ids(before), ids(after))
                .distinct()
                .filter(id -> differs(before, after, id) && run.accountsFor(id, after))
                .forEach(taken::add);
        if (!before.has(BuiltIns.PUBLIC_SCHEMA)) {
            taken.remove(BuiltIns.PUBLIC_SCHEMA); // No plan drops it.
        }
        leaveWhatIsGone();
        Schema objects =
                withoutDependents(now.withObjects(Overlay.objects(now, before, taken, UnaryOperator.identity())));
        Stream.concat(taken.stream(), ids(now).filter(id -> !objects.has(id)))
                .filter(id -> run.hasAfter() && differs(after, now, id))
                .forEach(changedSince::add);
        wanted = new Schema(
                objects.objects(),
                annotations(Schema::comments, objects),
                annotations(Schema::owners, objects),
                annotations(Schema::grants, objects));
    }

    Declarations declarations() {
        Map<ObjectId, Origin> origins = new LinkedHashMap<>();
        names.directives()
                .forEach((id, directives) -> origins.put(id, new Origin(NOWHERE, List.of(), false, directives)));
        // A plan would rebuild these, or abandon their rewrites, although they are no part of the run.
        Stream<ObjectId> invalid =
                wanted.all(Index.class).stream().filter(index -> !index.valid()).map(Index::id);
        Stream.concat(
                        Stream.concat(invalid, names.unclear().stream())
                                .filter(id -> !taken.contains(id) && id.kind() != Kind.TABLE),
                        rewrittenByOthers())
                .forEach(id ->
                        origins.putIfAbsent(id, new Origin(NOWHERE, List.of(), false, List.of(Directive.Flag.IGNORE))));
        List<SchemaObject> inScope = wanted.objects().stream()
                .filter(object -> object.id().schema().isEmpty()
                        || run.schemas().contains(object.id().schema()))
                .toList();
        Schema declared = Portability.declared(wanted.withObjects(inScope), requireNonNull(database.server()));
        return new Declarations(
                declared,
                origins,
                List.of(),
                Stream.concat(run.warnings().stream(), warnings.stream()).toList());
    }

    /** What the revert changes although somebody has changed it again since the run. */
    Set<ObjectId> changedSince() {
        return changedSince;
    }

    /** The database now, under the names from before the run. */
    Schema now() {
        return now;
    }

    /** The tables that another run has begun to rewrite online, and that this one has not changed. */
    private Stream<ObjectId> rewrittenByOthers() {
        return database.unfinishedRewrites().stream()
                .filter(rewrite -> !run.hasWorkedOn(rewrite))
                .flatMap(rewrite -> Stream.ofNullable(rewrite.table()))
                .map(table -> names.of(Footprint.relation(table)))
                .filter(table -> Stream.concat(taken.stream(), names.directives().keySet().stream())
                        .noneMatch(id -> Stream.of(before, now)
                                .anyMatch(side -> Footprint.root(id, side).equals(table))));
    }

    /** An empty table or column under the old name would only hide that the real one has gone elsewhere. */
    private void leaveWhatIsGone() {
        Set<ObjectId> gone = new TreeSet<>();
        Stream.concat(taken.stream(), run.renamedObjects())
                .forEach(id -> Stream.of(Footprint.root(id, before), id)
                        .filter(each -> each.kind() == Kind.TABLE || each.kind() == Kind.COLUMN)
                        .filter(each -> before.has(each) && after.has(each) && !now.has(each))
                        .findFirst()
                        .ifPresent(gone::add));
        taken.removeIf(id -> gone.contains(id) || gone.contains(Footprint.root(id, before)));
        gone.forEach(id -> warnings.add(Diagnostic.warning(
                id + " has been dropped or renamed since this run, so its changes are not reverted."
                        + " If a later run did that, revert the later run first.",
                null)));
    }

    /** What has been built on the run's objects since goes with a column if PostgreSQL would drop it too, and else stops the revert. */
    private Schema withoutDependents(Schema objects) {
        Dependencies dependencies = database.dependencies().mapped(names::of);
        Set<ObjectId> along = new LinkedHashSet<>();
        objects.all(Sequence.class).stream()
                .filter(sequence ->
                        sequence.owner() != null && !objects.has(sequence.owner()) && now.has(sequence.owner()))
                .forEach(sequence -> along.add(sequence.id()));
        Map<ObjectId, ObjectId> inTheWay = new LinkedHashMap<>();
        ids(now).filter(id -> !objects.has(id))
                .forEach(going -> dependencies.dependents(going).stream()
                        .flatMap(id -> objects.backer(id).stream())
                        .filter(id -> objects.has(id) && !taken.contains(id) && differs(before, now, id))
                        .forEach(id -> {
                            if (goesWithColumn(requireNonNull(objects.get(id)), going)) {
                                along.add(id);
                            } else {
                                inTheWay.putIfAbsent(id, going);
                            }
                        }));
        inTheWay.keySet().removeAll(along);
        if (!inTheWay.isEmpty()) {
            throw new PistaException(inTheWay.entrySet().stream()
                    .map(use -> use.getKey() + " uses " + use.getValue())
                    .collect(joining(
                            "\n  ",
                            "cannot drop what this run has created, because later changes depend on it. Revert or drop those first.\n  ",
                            "")));
        }
        return objects.withObjects(objects.objects().stream()
                .filter(object -> !along.contains(object.id()))
                .toList());
    }

    private static boolean goesWithColumn(SchemaObject object, ObjectId column) {
        return column.kind() == Kind.COLUMN
                && (object instanceof Index || object instanceof Constraint || object instanceof Statistics)
                && ((TableMember) object).table().equals(column.parentName());
    }

    private <T> Map<ObjectId, T> annotations(Function<Schema, Map<ObjectId, T>> kind, Schema objects) {
        Map<ObjectId, T> old = kind.apply(before);
        Map<ObjectId, T> left = kind.apply(after);
        Map<ObjectId, T> present = kind.apply(now);
        Set<ObjectId> restored = new LinkedHashSet<>();
        Stream.concat(old.keySet().stream(), left.keySet().stream())
                .filter(id -> !Objects.equals(old.get(id), left.get(id)) && run.accountsFor(id, after))
                .filter(id -> before.backer(id).isPresent() && isThere(id, objects))
                .forEach(restored::add);
        restored.stream()
                .filter(id -> run.hasAfter() && !Objects.equals(left.get(id), present.get(id)))
                .forEach(changedSince::add);
        return Footprint.only(Overlay.annotations(present, old, restored::contains), id -> isThere(id, objects));
    }

    private static boolean isThere(ObjectId id, Schema schema) {
        return id.kind() == Kind.COLUMN
                ? schema.has(id)
                        || schema.columnIds(schema.relationId(id.parentName())).anyMatch(id::equals)
                : schema.backer(id).isPresent();
    }

    private static Stream<ObjectId> ids(Schema schema) {
        return schema.objects().stream()
                .flatMap(object -> object instanceof Table table
                        ? Stream.concat(
                                Stream.of(table.id()), table.columns().stream().map(Column::id))
                        : Stream.of(object.id()));
    }

    private static boolean differs(Schema one, Schema other, ObjectId id) {
        return !Objects.equals(definition(one.get(id)), definition(other.get(id)));
    }

    /** A table's columns count on their own, and to refresh a materialized view is not to change it. */
    private static @Nullable SchemaObject definition(@Nullable SchemaObject object) {
        if (object instanceof Table table) {
            return table.withColumns(List.of());
        }
        return object instanceof View view ? view.withPopulated(true) : object;
    }
}
