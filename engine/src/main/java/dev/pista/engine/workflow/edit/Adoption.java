package dev.pista.engine.workflow.edit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Serials;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.ddl.ColumnDdl;
import dev.pista.engine.schema.ddl.ConstraintDdl;
import dev.pista.engine.schema.ddl.TableDdl;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.source.draft.Mention;
import dev.pista.engine.source.draft.Mention.Aspect;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.dump.ObjectDdl;
import dev.pista.engine.workflow.dump.SplitLayout;
import dev.pista.engine.workflow.sync.Overlay;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes schema files so that they declare objects as another schema has them, as when a hotfix made in a database is
 * taken into a project. Only the declarations concerned are touched.
 */
public final class Adoption {
    private final SchemaParser parser = new SchemaParser();
    private final Map<String, String> texts = new LinkedHashMap<>();
    private final List<SourceFile> given;
    private final Predicate<String> mayCreate;
    private final Map<String, String> original = new LinkedHashMap<>();
    private final Scope scope;
    private final Schema source;
    private final boolean bareNames;
    private final ObjectDdl ddl;
    private ParsedFiles parsed;

    private Adoption(
            List<SourceFile> files, Scope scope, Schema source, Predicate<String> mayCreate, boolean bareNames) {
        this.mayCreate = mayCreate;
        this.bareNames = bareNames;
        this.scope = scope;
        this.source = source;
        ddl = new ObjectDdl(source, scope);
        given = new ArrayList<>(files);
        parsed = parser.parse(files, scope.searchPath());
        Stream.concat(files.stream(), parsed.files().stream())
                .forEach(file -> original.putIfAbsent(file.name(), file.text()));
        texts.putAll(original);
    }

    /**
     * Adds, replaces or removes the declaration of each object. A table or view stands for all that hangs on it.
     *
     * @param scope says whether storage parameters, owners and grants are adopted too
     * @param mayCreate whether a new file of this name would be one of the project's
     * @param bareNames whether to leave the first schema out of what is written, as files for tenants must
     * @return the new text of each file that changes, by its name. If each object has a file of its own, so does a new one
     * @throws PistaException if the files have errors, or would have afterwards
     */
    public static Map<String, String> adopt(
            List<SourceFile> files,
            Scope scope,
            Schema source,
            Collection<ObjectId> ids,
            Predicate<String> mayCreate,
            boolean bareNames) {
        if (files.isEmpty()) {
            throw new PistaException("there is no file to write the declarations into");
        }
        Adoption adoption = new Adoption(files, scope, source, mayCreate, bareNames);
        adoption.requireNoErrors("the files have an error");
        adoption.units(ids).forEach(adoption::adopt);
        adoption.requireNoErrors("the files would have an error");
        Map<String, String> changed = new LinkedHashMap<>(adoption.texts);
        adoption.original.forEach(changed::remove);
        return changed;
    }

    /** The same for an object that is to be declared no longer. */
    public static Map<String, String> remove(List<SourceFile> files, Scope scope, ObjectId id) {
        Schema declared = new SchemaParser()
                .parse(files, scope.searchPath())
                .declarations()
                .schema();
        Schema without =
                declared.withObjects(Overlay.objects(declared, Schema.EMPTY, Set.of(id), object -> object).stream()
                        .filter(object -> !(object instanceof Sequence sequence
                                && sequence.owner() != null
                                && (id.equals(sequence.owner())
                                        || id.equals(ObjectId.of(
                                                Kind.TABLE, sequence.owner().parentName())))))
                        .map(object -> object instanceof Table table
                                ? table.withColumns(table.columns().stream()
                                        .filter(column -> !column.id().equals(id))
                                        .toList())
                                : object)
                        .toList());
        return adopt(files, scope, without, List.of(id), name -> false, false);
    }

    private String spelt(String sql) {
        String mark = "<bare>";
        return bareNames
                ? new SchemaMap(Map.of(scope.schemas().get(0), mark))
                        .applyToSql(sql)
                        .replace(Quoting.quote(mark) + ".", "")
                : sql;
    }

    private void requireNoErrors(String when) {
        List<Diagnostic> errors = parsed.declarations().errors();
        if (!errors.isEmpty()) {
            Diagnostic error = errors.get(0);
            throw new PistaException(
                    "nothing was changed, since " + when + ": " + error.position() + ": " + error.message());
        }
    }

    /** What to write in place of each id, once, with what others need first. */
    private List<ObjectId> units(Collection<ObjectId> ids) {
        Set<ObjectId> units = ids.stream().map(this::unit).collect(toCollection(LinkedHashSet::new));
        return units.stream()
                .filter(id -> holder(id).filter(units::contains).isEmpty())
                .sorted(Comparator.comparing(ObjectId::kind))
                .toList();
    }

    private ObjectId unit(ObjectId id) {
        Schema declared = parsed.declarations().schema();
        Schema known = source.has(id) ? source : declared;
        if (id.kind() == Kind.DOMAIN_CONSTRAINT) {
            return ObjectId.of(Kind.TYPE, id.parentName());
        } else if (id.kind() == Kind.DEFAULT && !known.has(id)) {
            return unit(id.withKind(Kind.COLUMN));
        } else if (id.kind() == Kind.COLUMN && !known.has(id)) {
            return source.relationId(id.parentName());
        } else if (known.get(id) instanceof Sequence sequence && isWrittenAsSerial(sequence, known)) {
            return unit(requireNonNull(sequence.owner()));
        }
        boolean inherited = known.get(id) instanceof Column column && !column.local();
        return holder(id)
                .filter(holder -> inherited || !declared.has(holder) || !source.has(holder))
                .orElse(id);
    }

    private boolean isWrittenAsSerial(Sequence sequence, Schema schema) {
        Declarations declared = parsed.declarations();
        return declared.hasGeneratedName(sequence.id())
                || (Serials.isSerial(sequence, schema) && !declared.schema().has(sequence.id()));
    }

    private Optional<ObjectId> holder(ObjectId id) {
        Schema known = source.has(id) ? source : parsed.declarations().schema();
        return known.get(id) instanceof TableMember member
                ? Optional.of(known.relationId(member.table()))
                : Optional.empty();
    }

    private void adopt(ObjectId id) {
        Declarations declared = parsed.declarations();
        FileEdits edits = new FileEdits(texts);
        Position own = declared.position(id);
        Set<ObjectId> replaced = withParts(id, declared);
        cutMentions(replaced, source.has(id), edits);
        if (source.get(id) instanceof Column column) {
            writeColumn(column, declared, edits);
        } else {
            replaced.stream().map(declared::position).filter(Objects::nonNull).forEach(edits::cut);
            if (source.has(id)) {
                write(id, own, declared, edits);
            }
        }
        edits.apply();
        parsed = parser.parse(
                given.stream().map(file -> EditedPlace.edited(file, texts)).toList(), scope.searchPath());
    }

    /** The object and what is written or removed along with it. */
    private Set<ObjectId> withParts(ObjectId id, Declarations declared) {
        Set<ObjectId> parts = new LinkedHashSet<>(List.of(id));
        Name name = id.qualifiedName();
        if (id.kind() == Kind.TABLE || id.kind() == Kind.VIEW || id.kind() == Kind.TYPE) {
            declared.schema().members(name).forEach(member -> parts.add(member.id()));
            Stream.concat(
                            declared.origins().keySet().stream(),
                            parsed.mentions().stream().map(Mention::id))
                    .filter(other -> other.isMember() && other.parentName().equals(name))
                    .forEach(parts::add);
        }
        for (Sequence sequence : declared.schema().all(Sequence.class)) {
            if (parts.contains(sequence.owner()) && !source.has(sequence.id())) {
                parts.add(sequence.id());
            }
        }
        for (ObjectId part : List.copyOf(parts)) {
            if (declared.schema().get(part) instanceof Constraint key && key.body() instanceof Constraint.Indexed) {
                parts.add(Indexes.indexId(key));
            }
        }
        return parts;
    }

    private void cutMentions(Set<ObjectId> ids, boolean stays, FileEdits edits) {
        boolean keepsPrivileges = stays && !scope.manages(Scope.Managed.GRANTS);
        for (Mention mention : parsed.mentions()) {
            boolean kept = mention.aspect() == Aspect.PRIVILEGES && (keepsPrivileges || isShared(mention, ids));
            if (ids.contains(mention.id()) && !kept) {
                edits.cut(mention.position());
            }
        }
    }

    /** Whether the statement is about other objects too, as a grant on several tables is. */
    private boolean isShared(Mention mention, Set<ObjectId> ids) {
        return parsed.mentions().stream()
                .anyMatch(other -> other.position().equals(mention.position()) && !ids.contains(other.id()));
    }

    private void write(ObjectId id, @Nullable Position own, Declarations declared, FileEdits edits) {
        String sql = spelt(ddl.of(id));
        SchemaObject object = requireNonNull(source.get(id));
        if (own != null && edits.isStatement(own)) {
            edits.replaceStatement(own, sql);
        } else if (own != null
                && object instanceof Constraint constraint
                && constraint.valid()
                && edits.isElement(own)) {
            edits.replace(own, spelt(ConstraintDdl.definition(constraint)));
            edits.insertAfter(own, FileEdits.afterFirstStatement(sql));
        } else if (object instanceof TableMember member) {
            edits.insertAfter(lastAbout(member, declared), sql);
        } else {
            edits.append(fileFor(id, declared), sql);
        }
    }

    private void writeColumn(Column column, Declarations declared, FileEdits edits) {
        boolean serial = source.all(Sequence.class).stream()
                .anyMatch(sequence -> column.id().equals(sequence.owner())
                        && Serials.isSerial(sequence, source)
                        && isWrittenAsSerial(sequence, source));
        String definition = spelt(ColumnDdl.definition(column, serial));
        Position table = requireNonNull(declared.position(ObjectId.of(Kind.TABLE, column.table())));
        Position own = declared.position(column.id());
        Position last = requireNonNull(declared.schema().table(column.table())).columns().stream()
                .map(other -> declared.position(other.id()))
                .filter(other -> other != null
                        && !other.equals(table)
                        && FileEdits.contains(table, other)
                        && edits.isElement(other))
                .max(Comparator.comparingInt(Position::offset))
                .orElse(null);
        if (own != null && !own.equals(table) && !edits.textAt(own).regionMatches(true, 0, "like ", 0, 5)) {
            edits.replace(own, definition + inlineConstraints(column.table(), own, declared, edits));
        } else if (own != null) {
            throw new PistaException(
                    "column " + column.id().label() + " comes from another table; copy the whole table instead");
        } else if (last != null) {
            edits.insertElementAfter(last, definition);
        } else {
            edits.insertAfter(table, spelt(TableDdl.alter(column.table(), false, "ADD COLUMN " + definition)));
        }
        edits.insertAfter(own != null ? own : table, FileEdits.afterFirstStatement(spelt(ddl.of(column.id()))));
    }

    private static String inlineConstraints(Name table, Position column, Declarations declared, FileEdits edits) {
        return declared.schema().members(table, Constraint.class).stream()
                .map(constraint -> declared.position(constraint.id()))
                .filter(position -> position != null && FileEdits.contains(column, position))
                .map(position -> " " + edits.textAt(position))
                .collect(joining());
    }

    /** The last declaration in the table's file that a new member should follow, so that psql can still load it. */
    private static Position lastAbout(TableMember member, Declarations declared) {
        Schema schema = declared.schema();
        Position table = requireNonNull(declared.position(schema.relationId(member.table())));
        Stream<ObjectId> needed = member instanceof Constraint constraint
                        && constraint.body() instanceof Constraint.ForeignKey key
                ? Stream.concat(
                        Stream.of(schema.relationId(key.target())),
                        schema.members(key.target(), Constraint.class).stream().map(Constraint::id))
                : member instanceof Trigger trigger
                        ? Stream.of(ObjectId.routine(trigger.function(), List.of()))
                        : Stream.empty();
        return Stream.concat(needed, schema.members(member.table()).stream().map(TableMember::id))
                .map(declared::position)
                .filter(position ->
                        position != null && position.file().equals(table.file()) && position.offset() > table.offset())
                .max(Comparator.comparingInt(Position::offset))
                .orElse(table);
    }

    /** A file of its own where that is the custom. Otherwise the one with the last object of its kind, best in its schema. */
    private String fileFor(ObjectId id, Declarations declared) {
        Optional<String> own = SplitLayout.of(declared)
                .map(layout -> layout.fileFor(requireNonNull(source.get(id)), texts.keySet()))
                .filter(name -> texts.containsKey(name) || mayCreate.test(name));
        if (own.isPresent()) {
            if (texts.putIfAbsent(own.get(), "") == null) {
                given.add(new SourceFile(own.get(), ""));
            }
            return own.get();
        }
        return declared.origins().entrySet().stream()
                .filter(origin -> origin.getKey().kind() == id.kind())
                .sorted(Comparator.comparing(origin -> origin.getKey().schema().equals(id.schema())))
                .map(origin -> origin.getValue().position().file())
                .reduce((first, second) -> second)
                .orElseGet(() -> List.copyOf(texts.keySet()).get(texts.size() - 1));
    }
}
