package dev.pista.engine.source.draft;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.ExecuteStatement;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.schema.View;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schema as the instructions so far have left it. */
public final class SchemaDraft {
    private static final Set<Kind> OWNED_BY_CREATOR =
            Set.of(Kind.SCHEMA, Kind.TABLE, Kind.VIEW, Kind.SEQUENCE, Kind.TYPE, Kind.ROUTINE, Kind.STATISTICS);

    private final Outside outside;
    private final TakenNames names = new TakenNames();
    private final Map<ObjectId, SchemaObject> objects = new LinkedHashMap<>();
    private final Map<ObjectId, Origin> origins = new LinkedHashMap<>();
    private final Map<Name, List<ObjectId>> members = new HashMap<>();
    private final Map<Name, List<ObjectId>> overloads = new HashMap<>();
    private final Map<Name, Set<ObjectId>> tied = new HashMap<>();
    private final Deque<String> arrivals = new ArrayDeque<>();
    private final List<ExecuteStatement> executes = new ArrayList<>();
    private final List<Diagnostic> diagnostics = new ArrayList<>();
    private final Tables tables = new Tables(this);
    private final PartitionIndexes partitionIndexes = new PartitionIndexes(this);
    private final Annotations annotations = new Annotations(this);
    private final List<Validation.ColumnUse> columnUses = new ArrayList<>();
    private final List<Mention> mentions = new ArrayList<>();
    private final Skipped skipped = new Skipped();
    private final List<UnreadStatement> unread = new ArrayList<>();
    private final Renaming renaming = new Renaming(this);
    private final ReadingOrder fileOrder;

    private @Nullable String actingRole;
    private Site site = new Site("", 0, 1, 1, List.of(), null);
    private Span span = new Span(0, 0, 0, 0);

    SchemaDraft(Outside outside, ReadingOrder fileOrder) {
        this.outside = outside;
        this.fileOrder = fileOrder;
    }

    public Renaming renaming() {
        return renaming;
    }

    /** Notes that the running instruction may make or change what its text names. */
    public void leaveUnread(UnreadStatement.Form form, String text) {
        leaveUnread(new UnreadStatement(form, text, position()));
    }

    void leaveUnread(UnreadStatement statement) {
        unread.add(statement);
    }

    ReadingOrder fileOrder() {
        return fileOrder;
    }

    /** Notes that the running instruction is about an object that is declared elsewhere. */
    public void mention(ObjectId id, Mention.Aspect aspect) {
        mentions.add(new Mention(id, aspect, position()));
    }

    List<Mention> mentions() {
        return mentions;
    }

    Skipped skipped() {
        return skipped;
    }

    /** Counts the running instruction among those that have no bearing on the schema. */
    public void skip(String kind) {
        skipped.add(kind, position());
    }

    public Outside outside() {
        return outside;
    }

    public TakenNames names() {
        return names;
    }

    public Tables tables() {
        return tables;
    }

    public PartitionIndexes partitionIndexes() {
        return partitionIndexes;
    }

    public Annotations annotations() {
        return annotations;
    }

    public Collection<SchemaObject> objects() {
        return Collections.unmodifiableCollection(objects.values());
    }

    public @Nullable SchemaObject find(ObjectId id) {
        return objects.get(id);
    }

    /** The object, which must be of this class. */
    public <T extends SchemaObject> T require(ObjectId id, Class<T> type) {
        SchemaObject found = objects.get(id);
        if (found == null) {
            throw new Undeclared(id.qualifiedName(), id + " is not declared");
        } else if (!type.isInstance(found)) {
            throw new Mistake("this does not apply to " + TakenNames.describe(found) + " " + id.label());
        }
        mention(id, Mention.Aspect.DEFINITION);
        return type.cast(found);
    }

    /** The table, view or other relation of this name. */
    public SchemaObject relation(Name name) {
        ObjectId holder = names.holder(name);
        SchemaObject found = holder == null ? null : objects.get(holder);
        if (found == null) {
            throw Undeclared.of("table", name);
        }
        return found;
    }

    public List<TableMember> members(Name relation) {
        List<ObjectId> ids = members.getOrDefault(relation, List.of());
        List<TableMember> found = new ArrayList<>(ids.size());
        ids.forEach(id -> found.add((TableMember) requireNonNull(objects.get(id))));
        return found;
    }

    /** The routines and aggregates of one name. */
    public List<ObjectId> overloads(Name name) {
        return List.copyOf(overloads.getOrDefault(name, List.of()));
    }

    /** Adds an object under a name that the files chose. False if it was skipped as declared already. */
    public boolean declare(SchemaObject object, Mark mark, OnClash onClash) {
        ObjectId id = object.id();
        SchemaObject first = objects.get(id);
        if (first != null && onClash == OnClash.REPLACE && describe(first).equals(describe(object))) {
            replace(object);
            locate(id, mark, false);
            return true;
        }
        if (!isFree(object, mark, onClash)) {
            return false;
        }
        add(object, mark, false);
        return true;
    }

    /** Whether the object's name is free. If not, that is a warning under {@code IF NOT EXISTS} and else a mistake. */
    boolean isFree(SchemaObject object, Mark mark, OnClash onClash) {
        ObjectId id = object.id();
        SchemaObject first = objects.get(id);
        String clash = names.clash(object);
        if (first == null && clash == null) {
            return true;
        }
        Origin origin = origins.get(id);
        String where = origin == null ? "" : "; first declared at " + origin.position();
        if (onClash == OnClash.SKIP) {
            if (!object.equals(first)) {
                warn(mark.span(), "skipped by IF NOT EXISTS: " + id + " is declared already" + where);
            }
            return false;
        }
        if (first != null && id.isMember()) {
            String kind = id.kind() == Kind.DOMAIN_CONSTRAINT
                    ? "constraint"
                    : id.kind().label();
            clash = "duplicate " + kind + " name: " + quote(id.name()) + " on " + id.parentName()
                    + (id.kind() == Kind.CONSTRAINT ? TakenNames.both(first, object) : "");
        } else if (clash == null || (first != null && describe(first).equals(describe(object)))) {
            clash = "duplicate " + describe(object) + ": " + id.label();
        }
        throw new Mistake(clash + where, mark.span());
    }

    private static String describe(SchemaObject object) {
        return TakenNames.describe(object);
    }

    /** Adds an object whose name is known to be free. */
    public void add(SchemaObject object, Mark mark, boolean generatedName) {
        enlist(object);
        locate(object.id(), mark, generatedName);
        if (actingRole != null && OWNED_BY_CREATOR.contains(object.id().kind())) {
            annotations.createdBy(object.id(), actingRole);
        }
    }

    /** Runs an instruction under {@code SET ROLE}. */
    public void actAs(String role, Consumer<SchemaDraft> effect) {
        actingRole = role;
        try {
            effect.accept(this);
        } finally {
            actingRole = null;
        }
    }

    /** Declares an object at the running instruction. */
    void declareHere(SchemaObject object) {
        add(object, new Mark(span, List.of()), false);
    }

    private void enlist(SchemaObject object) {
        ObjectId id = object.id();
        replace(object);
        names.take(object);
        if (object instanceof TableMember member) {
            members.computeIfAbsent(member.table(), table -> new ArrayList<>()).add(id);
        } else if (id.kind() == Kind.ROUTINE) {
            overloads
                    .computeIfAbsent(id.qualifiedName(), name -> new ArrayList<>())
                    .add(id);
        }
    }

    /** Puts each object in the place of what it was before the renames. */
    void rename(Map<SchemaObject, SchemaObject> changes, Renames renames) {
        Map<ObjectId, Origin> moved = new LinkedHashMap<>();
        changes.forEach((old, renamed) -> {
            for (ObjectId id : withParts(old)) {
                Origin origin = origins.remove(id);
                if (origin != null) {
                    moved.put(renames.apply(id), renamed(origin, renames));
                }
            }
            delist(old);
            columns(old).forEach(names::release);
            if (!old.id().equals(renamed.id())) {
                objects.remove(old.id());
            }
        });
        for (SchemaObject renamed : changes.values()) {
            enlist(renamed);
            columns(renamed).forEach(names::take);
        }
        moved.forEach(this::setOrigin);
        Set<String> words =
                renames.objects().keySet().stream().map(ObjectId::name).collect(toSet());
        boolean all = renames.objects().keySet().stream().anyMatch(id -> id.kind() == Kind.SCHEMA);
        Predicate<ObjectId> isAffected = id -> all || words.contains(id.name()) || words.contains(id.parent());
        mentions.replaceAll(old ->
                isAffected.test(old.id()) ? new Mention(renames.apply(old.id()), old.aspect(), old.position()) : old);
        columnUses.replaceAll(use -> isAffected.test(use.user())
                        || words.contains(use.table().name())
                        || !Collections.disjoint(words, use.columns())
                ? new Validation.ColumnUse(
                        renames.apply(use.user()),
                        renames.relationOrType(use.table()),
                        use.columns().stream()
                                .map(column -> column.equals(use.table().name())
                                                && !moved.containsKey(renames.apply(
                                                        ObjectId.member(Kind.COLUMN, use.table(), column)))
                                        ? renames.relationOrType(use.table()).name()
                                        : renames.column(use.table(), column))
                                .toList())
                : use);
        tables.rename(renames);
        partitionIndexes.rename(renames);
        annotations.rename(renames);
    }

    private static List<Column> columns(SchemaObject object) {
        return object instanceof Table table ? table.columns() : List.of();
    }

    /** The ids that have an origin because of an object. */
    private static List<ObjectId> withParts(SchemaObject object) {
        List<ObjectId> ids = new ArrayList<>(List.of(object.id()));
        for (Column column : columns(object)) {
            ids.addAll(List.of(column.id(), column.id().withKind(Kind.DEFAULT)));
            if (column.value() instanceof ColumnValue.Identity identity) {
                ids.add(ObjectId.of(Kind.SEQUENCE, identity.sequence()));
            }
        }
        if (object instanceof CompositeType type) {
            type.attributes()
                    .forEach(attribute -> ids.add(ObjectId.member(Kind.COLUMN, type.name(), attribute.name())));
        }
        return ids;
    }

    private static Origin renamed(Origin origin, Renames renames) {
        List<Directive> hints = origin.hints().stream()
                .map(hint -> hint instanceof Directive.FormerName former
                        ? new Directive.FormerName(new Name(
                                renames.schema(former.old().schema()),
                                former.old().name()))
                        : hint)
                .toList();
        return new Origin(
                origin.position(),
                origin.searchPath().stream().map(renames::schema).toList(),
                origin.generatedName(),
                hints);
    }

    /** Puts another state of a declared object in its place. */
    public void replace(SchemaObject object) {
        objects.put(object.id(), object);
        renaming.changed(object.id());
        tie(object);
    }

    /** What goes when a table or domain does, without being its member: its sequences, its checks, foreign keys to it. */
    public List<SchemaObject> tiedTo(Name name) {
        return tied.getOrDefault(name, Set.of()).stream()
                .map(objects::get)
                .filter(object -> object != null && name.equals(anchor(object)))
                .toList();
    }

    private void tie(SchemaObject object) {
        Name anchor = anchor(object);
        if (anchor != null) {
            tied.computeIfAbsent(anchor, name -> new LinkedHashSet<>()).add(object.id());
        }
    }

    private static @Nullable Name anchor(SchemaObject object) {
        if (object instanceof Sequence sequence && sequence.owner() != null) {
            return sequence.owner().parentName();
        } else if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.ForeignKey key) {
            return key.target();
        }
        return object instanceof DomainConstraint constraint ? constraint.domain() : null;
    }

    /** Takes an object out, with what hangs on it. */
    public void remove(ObjectId id) {
        SchemaObject object = objects.remove(id);
        origins.remove(id);
        if (object == null) {
            return;
        }
        delist(object);
        if (object instanceof Table || object instanceof View) {
            members(id.qualifiedName()).forEach(member -> remove(member.id()));
        }
    }

    private void delist(SchemaObject object) {
        ObjectId id = object.id();
        names.release(object);
        if (object instanceof TableMember member) {
            requireNonNull(members.get(member.table())).remove(id);
        } else if (id.kind() == Kind.ROUTINE) {
            requireNonNull(overloads.get(id.qualifiedName())).remove(id);
        }
    }

    /** Records where something is declared, and lets the instructions that wait for it run. */
    public void locate(ObjectId id, Mark mark, boolean generatedName) {
        setOrigin(id, new Origin(site.position(mark.span()), site.searchPath(), generatedName, mark.hints()));
    }

    void setOrigin(ObjectId id, Origin origin) {
        origins.put(id, origin);
        arrivals.add(id.name());
    }

    public void forgetOrigin(ObjectId id) {
        origins.remove(id);
    }

    public @Nullable Origin origin(ObjectId id) {
        return origins.get(id);
    }

    /** Adds what the directives above a later statement say about something that is declared. */
    public void addHints(ObjectId id, List<Directive> hints) {
        Origin origin = origins.get(id);
        if (origin != null && !hints.isEmpty()) {
            List<Directive> all = Stream.concat(origin.hints().stream(), hints.stream())
                    .distinct()
                    .toList();
            origins.put(id, new Origin(origin.position(), origin.searchPath(), origin.generatedName(), all));
        }
    }

    /** Notes that an object names these columns, which its table must have in the end. */
    public void usesColumns(ObjectId user, Name table, List<String> columns) {
        if (!columns.isEmpty()) {
            columnUses.add(new Validation.ColumnUse(user, table, columns));
        }
    }

    List<Validation.ColumnUse> columnUses() {
        return columnUses;
    }

    public void execute(String sql, @Nullable String check, boolean first) {
        executes.add(new ExecuteStatement(sql, check, first, position(), site.searchPath()));
    }

    /** Where the running instruction stands. */
    public Position position() {
        return site.position(span);
    }

    /** Whether the object is declared ahead of the running instruction. */
    boolean isDeclaredEarlier(ObjectId id) {
        Origin origin = origins.get(id);
        return origin != null && fileOrder.compare(origin.position(), position()) < 0;
    }

    /** Whether the running instruction has the same search path. */
    boolean isUnderPath(Origin origin) {
        return origin.searchPath().equals(site.searchPath());
    }

    /** A file and the files that it includes count as one. */
    public boolean isDeclaredInThisFile(ObjectId id) {
        Origin origin = origins.get(id);
        return origin != null && fileOrder.inOneScript(origin.position(), position());
    }

    public void error(Span where, String message) {
        report(Diagnostic.error(message, site.position(where)));
    }

    public void warn(Span where, String message) {
        report(Diagnostic.warning(message, site.position(where)));
    }

    public void warn(String message) {
        warn(span, message);
    }

    void report(Diagnostic diagnostic) {
        diagnostics.add(diagnostic);
    }

    boolean hasErrors() {
        return diagnostics.stream().anyMatch(Diagnostic::isError);
    }

    void enter(Site statement, Span instruction) {

        site = statement;
        span = instruction;
    }

    /** The name of something that was declared since the last call, or null. */
    @Nullable
    String nextArrival() {
        return arrivals.poll();
    }

    Declarations declarations() {
        Schema schema =
                new Schema(objects.values(), annotations.comments(), annotations.owners(), annotations.grants());
        skipped.summary().ifPresent(diagnostics::add);
        diagnostics.addAll(annotations.ownerRevokeWarnings());
        diagnostics.sort(Comparator.comparing(Diagnostic::position, Comparator.nullsFirst(fileOrder)));
        return new Declarations(schema, origins, executes, diagnostics).withUnread(unread);
    }
}
