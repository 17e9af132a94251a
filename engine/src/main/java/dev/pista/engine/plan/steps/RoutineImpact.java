package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.mapping.QueryText;
import dev.pista.engine.schema.mapping.RoutineUses;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Names each routine whose body will still use something that a plan drops, renames or retypes. Bodies are read against
 * the schema that the plan leaves, to which the old names are added again, so that they find what they were written for.
 */
final class RoutineImpact {
    private static final Set<Kind> NAMED_IN_BODIES =
            Set.of(Kind.TABLE, Kind.VIEW, Kind.SEQUENCE, Kind.TYPE, Kind.ROUTINE, Kind.COLUMN);
    private static final int MOST_NAMES = 5;

    private record LostValue(Name type, String value, String fate) {}

    private final Schema database;
    private final Alignment alignment;
    private final Schema future;
    private final List<String> defaultPath;
    /** What the plan does to each, by the id that a body would find it under. */
    private final Map<ObjectId, String> fates = new LinkedHashMap<>();

    private final List<LostValue> lostValues = new ArrayList<>();
    private final List<Diagnostic> warnings = new ArrayList<>();

    private RoutineImpact(Schema database, Alignment alignment, List<String> defaultPath) {
        this.database = database;
        this.alignment = alignment;
        this.defaultPath = defaultPath;
        future = alignment.future();
    }

    /** The plan with a warning for each. */
    static Blueprint addTo(Blueprint blueprint, Schema database) {
        RoutineImpact impact = new RoutineImpact(
                database, blueprint.alignment(), blueprint.plan().searchPath());
        impact.noteRenames(blueprint.alignment().renames());
        blueprint.carriedOut().forEach(impact::note);
        if (!impact.fates.isEmpty() || !impact.lostValues.isEmpty()) {
            impact.readBodies();
        }
        Plan plan = blueprint.plan();
        return impact.warnings.isEmpty()
                ? blueprint
                : blueprint.withPlan(plan.withWarnings(Stream.concat(plan.warnings().stream(), impact.warnings.stream())
                        .toList()));
    }

    private void noteRenames(Renames renames) {
        if (renames.isEmpty()) {
            return;
        }
        Stream<ObjectId> objects = database.objects().stream().map(SchemaObject::id);
        Stream.concat(objects, renames.objects().keySet().stream())
                .filter(old -> NAMED_IN_BODIES.contains(old.kind()))
                .forEach(old -> {
                    ObjectId renamed = renames.apply(old);
                    ObjectId asWritten = old.kind() == Kind.COLUMN ? renamed.withName(old.name()) : old;
                    if (!asWritten.qualifiedName().equals(renamed.qualifiedName()) && !future.has(asWritten)) {
                        fates.put(asWritten, "renames to " + renamed.label());
                    }
                });
        renames.enumValues()
                .forEach((type, values) -> values.forEach(
                        (from, to) -> lostValues.add(new LostValue(type, from, "renames to " + literal(to)))));
    }

    private void note(Difference change) {
        ObjectId id = change.id();
        if (change.change() == Difference.Change.DROP && NAMED_IN_BODIES.contains(id.kind()) && !future.has(id)) {
            fates.put(id, "drops");
        } else if (change.before() instanceof Column before
                && change.after() instanceof Column after
                && !before.type().equals(after.type())) {
            fates.put(id, "changes from " + before.type() + " to " + after.type());
        } else if (change.before() instanceof EnumType before && change.after() instanceof EnumType after) {
            before.values().stream()
                    .filter(value -> !after.values().contains(value))
                    .forEach(value -> lostValues.add(new LostValue(after.name(), value, "removes")));
        } else if (change.before() instanceof View before && change.after() instanceof View after) {
            List<String> columns = QueryText.columnNames(
                    after,
                    new QueryText.Context(path(id), null, future::get, name -> future.has(future.relationId(name))));
            before.columns().stream()
                    .filter(column -> !columns.contains(column.name()) && !columns.contains("*"))
                    .forEach(column -> fates.put(ObjectId.member(Kind.COLUMN, after.name(), column.name()), "removes"));
        }
    }

    private void readBodies() {
        Set<String> names = new LinkedHashSet<>();
        fates.keySet().forEach(id -> names.add(id.name()));
        lostValues.forEach(lost -> names.add(lost.value()));
        List<String> sought = Stream.concat(names.stream(), Stream.of("execute"))
                .map(name -> name.toLowerCase(Locale.ROOT).split("[\"']", -1)[0])
                .toList();
        List<Routine> suspects = future.all(Routine.class).stream()
                .filter(routine -> routine.body() instanceof Routine.Source source
                        && source.library() == null
                        && !routine.language().equals("internal")
                        && sought.stream().anyMatch(source.text().toLowerCase(Locale.ROOT)::contains))
                .toList();
        if (suspects.isEmpty()) {
            return;
        }
        Schema seen = withOldNames();
        Map<Name, List<Name>> triggered = new HashMap<>();
        future.all(Trigger.class)
                .forEach(trigger -> triggered
                        .computeIfAbsent(trigger.function(), name -> new ArrayList<>())
                        .add(trigger.table()));
        Set<Name> routines = new HashSet<>();
        seen.all(Routine.class).forEach(routine -> routines.add(routine.name()));
        List<String> hidden = new ArrayList<>();
        for (Routine routine : suspects) {
            String body = ((Routine.Source) routine.body()).text();
            QueryText.Context context = RoutineUses.context(
                    routine, body, path(routine.id()), triggered.getOrDefault(routine.name(), List.of()), seen);
            if (!read(routine, body, new RoutineUses(body, context, routines::contains), seen)) {
                hidden.add(routine.id().label());
            }
        }
        if (!hidden.isEmpty()) {
            warnings.add(Diagnostic.warning(
                    "dynamic SQL hides whether " + Words.list(hidden, MOST_NAMES)
                            + (hidden.size() == 1 ? " uses" : " use") + " what this plan drops, renames or retypes",
                    null));
        }
    }

    /** Returns false if the body has dynamic SQL about which nothing has been said. */
    private boolean read(Routine routine, String body, RoutineUses uses, Schema seen) {
        Set<ObjectId> told = new HashSet<>();
        List<RoutineUses.Use> all = RoutineUses.isReadable(routine) ? uses.all() : List.of();
        for (RoutineUses.Use use : all) {
            affected(use, seen)
                    .filter(told::add)
                    .forEach(id -> warn(
                            routine, body, use.token(), "still uses " + id + ", which this plan " + fates.get(id)));
        }
        for (LostValue lost : lostValues) {
            if (all.stream().flatMap(use -> use.meant().stream()).anyMatch(id -> isOfType(id, lost.type()))) {
                uses.constants(lost.value()).stream()
                        .findFirst()
                        .ifPresent(token -> warn(
                                routine,
                                body,
                                token,
                                "may still use the value " + literal(lost.value()) + " of " + lost.type()
                                        + ", which this plan " + lost.fate()));
            }
        }
        boolean doubted = false;
        for (ObjectId id : uses.hidesSome() || !RoutineUses.isReadable(routine) ? fates.keySet() : Set.<ObjectId>of()) {
            List<Token> mentions = uses.hiddenMentions(id.name(), !RoutineUses.isReadable(routine));
            boolean namesTable = id.kind() != Kind.COLUMN
                    || body.toLowerCase(Locale.ROOT).contains(id.parent().toLowerCase(Locale.ROOT));
            if (!mentions.isEmpty() && namesTable && told.add(id)) {
                doubted = true;
                warn(
                        routine,
                        body,
                        mentions.get(0),
                        "may use " + id + ", which this plan " + fates.get(id) + ", in "
                                + (RoutineUses.isReadable(routine) ? "dynamic SQL" : routine.language()));
            }
        }
        return doubted || !RoutineUses.isReadable(routine) || !uses.hidesSome();
    }

    private Stream<ObjectId> affected(RoutineUses.Use use, Schema seen) {
        ObjectId first = use.meant().get(0);
        if (first.kind() == Kind.ROUTINE) {
            List<ObjectId> fitting = seen.all(Routine.class).stream()
                    .filter(routine -> routine.name().equals(first.qualifiedName()) && routine.accepts(use.arguments()))
                    .map(Routine::id)
                    .toList();
            return fates.keySet().containsAll(fitting) ? fitting.stream() : Stream.empty();
        }
        return use.meant().stream().map(this::inTopmostAffected).filter(fates::containsKey);
    }

    /** A partition's column changes with its parent's. */
    private ObjectId inTopmostAffected(ObjectId id) {
        Table table = id.kind() == Kind.COLUMN ? future.table(id.parentName()) : null;
        return table == null || fates.containsKey(id)
                ? id
                : table.parents().stream()
                        .map(parent -> inTopmostAffected(ObjectId.member(Kind.COLUMN, parent, id.name())))
                        .filter(fates::containsKey)
                        .findFirst()
                        .orElse(id);
    }

    private boolean isOfType(ObjectId id, Name type) {
        return id.equals(ObjectId.of(Kind.TYPE, type))
                || (future.get(id) instanceof Column column
                        && future.baseType(column.type()).name().equals(type));
    }

    private Schema withOldNames() {
        Map<ObjectId, SchemaObject> objects = new LinkedHashMap<>();
        future.objects().forEach(object -> objects.put(object.id(), object));
        for (ObjectId id : fates.keySet()) {
            if (id.kind() != Kind.COLUMN) {
                Stream.of(database.get(id), alignment.current().get(id))
                        .filter(Objects::nonNull)
                        .forEach(old -> objects.putIfAbsent(id, old));
            } else if (objects.get(future.relationId(id.parentName())) instanceof View view) {
                List<String> columns = new ArrayList<>(QueryText.columnNames(
                        view,
                        new QueryText.Context(
                                path(view.id()), null, objects::get, name -> future.has(future.relationId(name)))));
                columns.add(id.name());
                objects.put(
                        view.id(),
                        new View(view.name(), false, columns, view.query(), List.of(), view.storage(), true, Map.of()));
            } else if (!future.has(id)) {
                Stream.concat(
                                Stream.ofNullable(future.table(id.parentName())),
                                future.descendants(id.parentName()).stream())
                        .forEach(table ->
                                objects.computeIfPresent(table.id(), (key, own) -> withColumn((Table) own, id.name())));
            }
        }
        return future.withObjects(objects.values());
    }

    private static Table withColumn(Table table, String name) {
        Column ghost = new Column(
                table.name(), name, TypeRef.TEXT, null, false, null, ColumnValue.NONE, Column.Tuning.DEFAULT, true);
        return table.column(name).isPresent()
                ? table
                : table.withColumns(Stream.concat(table.columns().stream(), Stream.of(ghost))
                        .toList());
    }

    private List<String> path(ObjectId id) {
        return Stream.of(alignment.declared().searchPath(id), List.of(id.schema()), defaultPath)
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    private void warn(Routine routine, String body, Token token, String what) {
        long line = 1
                + body.substring(0, token.start())
                        .chars()
                        .filter(c -> c == '\n')
                        .count();
        Position position = alignment.declared().position(routine.id());
        warnings.add(Diagnostic.warning(
                (routine.isProcedure() ? "procedure " : "function ")
                        + routine.id().label() + " " + what + " (line " + line + " of its body"
                        + (position == null ? ", which is only in the database)" : ")"),
                position));
    }
}
