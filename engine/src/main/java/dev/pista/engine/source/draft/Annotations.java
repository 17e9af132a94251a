package dev.pista.engine.source.draft;

import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectClass;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The comments, owners and privileges of a draft. */
public final class Annotations {
    private static final ObjectId PUBLIC_SCHEMA = ObjectId.global(Kind.SCHEMA, "public");

    private final SchemaDraft draft;
    private final Map<ObjectId, String> comments = new LinkedHashMap<>();
    private final Map<ObjectId, Position> commentPlaces = new HashMap<>();
    private final Map<ObjectId, CommentSource> commentSources = new LinkedHashMap<>();
    private final Map<ObjectId, String> owners = new LinkedHashMap<>();
    private final Map<ObjectId, Set<Grant>> grants = new LinkedHashMap<>();
    /** The objects that only the database has, and that a {@code REVOKE} has reached. */
    private final Set<ObjectId> undeclared = new HashSet<>();

    private final Map<Name, ObjectId> renamedIndexes = new HashMap<>();

    private final ExtensionMembers extensionMembers;
    private final OwnerRevokes ownerRevokes;
    private boolean publicDropped;

    /** What a {@code LIKE} copies a comment from, and where it stands. */
    private record CommentSource(ObjectId id, Position like) {}

    Annotations(SchemaDraft draft) {
        this.draft = draft;
        extensionMembers = new ExtensionMembers(draft);
        ownerRevokes = new OwnerRevokes(draft);
    }

    public ExtensionMembers extensionMembers() {
        return extensionMembers;
    }

    /** Notes a {@code DROP}, whether or not the files have declared its object. */
    public void dropped(ObjectId id) {
        publicDropped |= id.equals(PUBLIC_SCHEMA);
    }

    /**
     * A {@code public} schema that is made anew lacks the privileges, comment and owner of the first one. Without a
     * {@code DROP} ahead of it, the statement may be {@code pg_dump}'s way to name the first one, so the database decides.
     */
    public void createdSchema(ObjectId id, boolean ifNotExists) {
        if (!id.equals(PUBLIC_SCHEMA) || (ifNotExists && !publicDropped)) {
            return;
        }
        Schema database = draft.outside().database(id.name());
        if (database == null && !publicDropped) {
            return;
        }
        Schema first = publicDropped || database == null ? Schema.EMPTY : database;
        if (!first.grantsOn(id).containsAll(builtIn(id))) {
            held(id).retainAll(first.grantsOn(id));
        }
        if (!first.comments().containsKey(id)) {
            comments.put(id, "");
        }
        if (publicDropped
                && database != null
                && "pg_database_owner".equals(database.owners().get(id))) {
            owners.put(id, draft.outside().role(""));
        }
    }

    /** The object that a statement annotates. Null, with a warning, if the files do not declare it. */
    public @Nullable ObjectId target(ObjectRef written, String statement) {
        ObjectRef ref = draft.renaming().follow(written);
        ObjectId found = ref.find(draft);
        Kind kind = ref.id().kind();
        if (found == null && (kind == Kind.SCHEMA || kind == Kind.EXTENSION)) {
            return ref.id();
        } else if (found == null) {
            draft.warn("ignored " + statement + ": " + ref + " is not declared");
        }
        return found;
    }

    /** An empty text is no comment. It is kept only where leaving it out would mean the built-in one. */
    public void comment(ObjectId id, String text) {
        draft.mention(id, Mention.Aspect.COMMENT);
        commentPlaces.put(id, draft.position());
        if (text.isEmpty() && id.kind() != Kind.EXTENSION && !id.equals(PUBLIC_SCHEMA)) {
            comments.remove(id);
            commentSources.remove(id);
        } else {
            comments.put(id, text);
        }
    }

    void copyComment(ObjectId source, ObjectId copy) {
        commentSources.put(copy, new CommentSource(source, draft.position()));
    }

    void createdBy(ObjectId id, String role) {
        owners.put(id, role);
    }

    public void owner(ObjectId id, String role) {
        draft.mention(id, Mention.Aspect.PRIVILEGES);
        if (id.kind() != Kind.INDEX) {
            owners.put(id, draft.outside().role(role));
        }
    }

    public void change(ObjectId id, PrivilegeChange change) {
        draft.mention(id, Mention.Aspect.PRIVILEGES);
        for (PrivilegeChange.Privilege privilege : change.privileges()) {
            if (privilege.columns().isEmpty()) {
                change.applyTo(held(id), privilege, id.kind(), draft.outside());
                noteRevoked(id, change, privilege, id.kind());
                ownerRevokes.note(id, change, privilege, id.kind());
            }
            for (ObjectId column : columns(id, privilege, change.grant())) {
                change.applyTo(held(column), privilege, Kind.COLUMN, draft.outside());
                noteRevoked(column, change, privilege, Kind.COLUMN);
            }
        }
    }

    /**
     * Lets a {@code REVOKE}, and the grants that follow it, reach objects that the database has and the files omit.
     * Returns whether there were any.
     */
    public boolean changeUndeclared(String schema, Predicate<SchemaObject> named, PrivilegeChange change) {
        Schema database =
                draft.outside().isForeignSchema(schema) ? null : draft.outside().database(schema);
        if (database == null
                || change.privileges().stream()
                        .anyMatch(privilege -> !privilege.columns().isEmpty())) {
            return false;
        }
        List<ObjectId> reached = database.objects().stream()
                .filter(object -> object.id().schema().equals(schema) && named.test(object))
                .map(SchemaObject::id)
                .filter(id -> draft.find(id) == null && (!change.grant() || undeclared.contains(id)))
                .toList();
        undeclared.addAll(reached);
        for (ObjectId id : reached) {
            for (PrivilegeChange.Privilege privilege : change.privileges()) {
                change.applyTo(held(id), privilege, id.kind(), draft.outside());
                noteRevoked(id, change, privilege, id.kind());
            }
        }
        return !reached.isEmpty();
    }

    /** The grants alone do not show a {@code REVOKE} of what the database, and not the files, has given. */
    private void noteRevoked(ObjectId id, PrivilegeChange change, PrivilegeChange.Privilege privilege, Kind kind) {
        if (change.grant()) {
            return;
        }
        Origin origin = requireNonNullElse(draft.origin(id), new Origin(draft.position(), List.of(), false, List.of()));
        Set<Grant> revoked = new TreeSet<>(change.named(privilege, kind, draft.outside()));
        List<Directive> hints = new ArrayList<>();
        for (Directive hint : origin.hints()) {
            if (hint instanceof Directive.Revoked earlier) {
                revoked.addAll(earlier.grants());
            } else {
                hints.add(hint);
            }
        }
        hints.add(new Directive.Revoked(List.copyOf(revoked), undeclared.contains(id)));
        draft.setOrigin(id, new Origin(origin.position(), origin.searchPath(), origin.generatedName(), hints));
    }

    /** Revoking a privilege on a table also revokes it on each column. */
    private List<ObjectId> columns(ObjectId relation, PrivilegeChange.Privilege privilege, boolean grant) {
        Name name = relation.qualifiedName();
        if (privilege.columns().isEmpty()) {
            return grant || !(draft.find(relation) instanceof Table table)
                    ? List.of()
                    : table.columns().stream()
                            .map(Column::id)
                            .filter(grants::containsKey)
                            .toList();
        }
        List<String> columns = privilege.columns().stream()
                .filter(column -> relation.kind() != Kind.TABLE || !Validation.SYSTEM_COLUMNS.contains(column))
                .map(column -> draft.renaming().followColumn(relation, column))
                .toList();
        if (columns.size() < privilege.columns().size()) {
            draft.warn("ignored: the privileges on a system column are not managed");
        }
        if (relation.kind() == Kind.TABLE) {
            columns.forEach(column -> draft.tables().column(name, column));
        }
        return columns.stream()
                .map(column -> ObjectId.member(Kind.COLUMN, name, column))
                .toList();
    }

    /**
     * What {@code ALL ... IN SCHEMA} covers: as in a script, not what its own file declares further on, unless that is
     * all there is.
     */
    public List<ObjectId> allInSchema(String written, Kind kind) {
        String schema = draft.renaming().followSchema(written);
        List<ObjectId> all = privileged(kind).stream()
                .filter(id -> id.schema().equals(schema))
                .toList();
        List<ObjectId> reached = all.stream()
                .filter(id -> !draft.isDeclaredInThisFile(id) || draft.isDeclaredEarlier(id))
                .toList();
        return reached.isEmpty() ? all : reached;
    }

    /** Changes default privileges, and with them the first grants of what the role creates further on. */
    public void changeDefaults(String writtenRole, String writtenSchema, Kind kind, PrivilegeChange change, Mark mark) {
        String schema = draft.renaming().followSchema(writtenSchema);
        String role = draft.outside().role(writtenRole);
        Set<Grant> held = new TreeSet<>(defaults(role, schema, kind));
        change.privileges().forEach(privilege -> change.applyTo(held, privilege, kind, draft.outside()));
        held.removeIf(grant -> grant.grantee().equals(role));
        DefaultPrivileges changed = new DefaultPrivileges(role, schema, kind, List.copyOf(held));
        Origin earlier = draft.origin(changed.id());
        if (changed.equals(PrivilegeDdl.builtIn(changed))) {
            draft.remove(changed.id());
        } else {
            draft.declare(changed, mark, OnClash.REPLACE);
        }
        if (earlier != null && !earlier.hints().isEmpty()) {
            draft.setOrigin(changed.id(), earlier);
        }
        change.privileges().forEach(privilege -> noteRevoked(changed.id(), change, privilege, kind));
        if (schema.isEmpty()) {
            change.privileges().forEach(privilege -> ownerRevokes.note(changed.id(), change, privilege, kind));
        }
        if (role.equals(draft.outside().role(""))) {
            extensionMembers.changeDefaults(schema, ObjectClass.of(kind), change);
            for (ObjectId id : privileged(kind)) {
                if (!draft.isDeclaredEarlier(id) && (schema.isEmpty() || schema.equals(id.schema()))) {
                    Set<Grant> first = new TreeSet<>(defaults(role, "", kind));
                    first.addAll(defaults(role, id.schema(), kind));
                    grants.put(id, first);
                    change.privileges().forEach(privilege -> noteRevoked(id, change, privilege, kind));
                }
            }
        }
    }

    private List<Grant> defaults(String role, String schema, Kind kind) {
        DefaultPrivileges builtIn = PrivilegeDdl.builtIn(new DefaultPrivileges(role, schema, kind, List.of()));
        return draft.find(builtIn.id()) instanceof DefaultPrivileges declared ? declared.grants() : builtIn.grants();
    }

    /** The objects of a class such as {@code TABLES}, which has views in it too. */
    private List<ObjectId> privileged(Kind kind) {
        List<ObjectId> ids = new ArrayList<>();
        for (SchemaObject object : draft.objects()) {
            ObjectId id = object.id();
            if (id.kind() == kind || (kind == Kind.TABLE && id.kind() == Kind.VIEW)) {
                ids.add(id);
            } else if (kind == Kind.SEQUENCE && object instanceof Table table) {
                for (Column column : table.columns()) {
                    if (column.value() instanceof ColumnValue.Identity identity) {
                        ids.add(ObjectId.of(Kind.SEQUENCE, identity.sequence()));
                    }
                }
            }
        }
        return ids;
    }

    private Set<Grant> held(ObjectId id) {
        return grants.computeIfAbsent(id, key -> new TreeSet<>(builtIn(id)));
    }

    private List<Grant> builtIn(ObjectId id) {
        if (!id.equals(PUBLIC_SCHEMA)) {
            return Grant.builtIn(id.kind());
        }
        Grant usage = new Grant(Grant.PUBLIC, "USAGE", false);
        return draft.outside().majorVersion() >= 15
                ? List.of(usage)
                : List.of(new Grant(Grant.PUBLIC, "CREATE", false), usage);
    }

    void rename(Renames renames) {
        Map<ObjectId, CommentSource> before = new LinkedHashMap<>(commentSources);
        commentSources.clear();
        before.forEach((copy, source) ->
                commentSources.put(renames.apply(copy), new CommentSource(renames.apply(source.id()), source.like())));
        Map<ObjectId, String> creators = new LinkedHashMap<>(owners);
        owners.clear();
        creators.forEach((id, role) -> owners.put(renames.apply(id), role));
        renamedIndexes.replaceAll((old, id) -> renames.apply(id));
    }

    void renamedIndex(Name old, ObjectId id) {
        renamedIndexes.put(old, id);
    }

    /** The index of the key that took over an index of this name. */
    @Nullable
    ObjectId renamedIndex(Name old) {
        return renamedIndexes.get(old);
    }

    Map<ObjectId, String> comments() {
        commentSources.forEach((copy, source) -> {
            String text = comments.get(source.id());
            if (text != null && !isLater(commentPlaces.get(source.id()), source.like())) {
                comments.putIfAbsent(copy, text);
            }
        });
        return comments;
    }

    private static boolean isLater(@Nullable Position one, Position other) {
        return one != null && one.file().equals(other.file()) && one.offset() > other.offset();
    }

    Map<ObjectId, String> owners() {
        return owners;
    }

    Map<ObjectId, List<Grant>> grants() {
        Map<ObjectId, List<Grant>> result = new LinkedHashMap<>();
        grants.forEach((id, held) -> {
            String owner = ownerOf(id);
            List<Grant> others = held.stream()
                    .filter(grant -> !grant.grantee().equals(owner))
                    .toList();
            if (id.equals(PUBLIC_SCHEMA) || !others.equals(Grant.builtIn(id.kind()))) {
                result.put(id, others);
            }
        });
        return result;
    }

    List<Diagnostic> ownerRevokeWarnings() {
        return ownerRevokes.warnings(id -> id.kind() == Kind.DEFAULT_PRIVILEGES ? id.parent() : ownerOf(id));
    }

    /** The declared owner, or else the present one, or else the role that will create the object. */
    private String ownerOf(ObjectId id) {
        ObjectId holder = id.kind() == Kind.COLUMN || id.kind() == Kind.SEQUENCE ? tableOf(id) : id;
        String owner = owners.getOrDefault(id, owners.get(holder));
        if (owner == null) {
            Schema database = draft.outside().database(id.kind() == Kind.SCHEMA ? id.name() : id.schema());
            owner = database == null ? null : database.owners().get(holder);
        }
        return owner != null ? owner : draft.outside().role("");
    }

    /** The relation whose owner also owns a column or an owned sequence. */
    private ObjectId tableOf(ObjectId id) {
        ObjectId column = id.kind() == Kind.COLUMN
                ? id
                : draft.find(id) instanceof Sequence sequence
                        ? sequence.owner()
                        : draft.names().holder(id.qualifiedName());
        ObjectId table = column == null ? null : draft.names().holder(column.parentName());
        return table != null ? table : id;
    }
}
