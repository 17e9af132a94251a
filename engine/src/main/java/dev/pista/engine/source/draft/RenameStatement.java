package dev.pista.engine.source.draft;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.GeneratedNames;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.schema.View;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what an {@code ALTER ... RENAME} or {@code SET SCHEMA} is about, and works out all that changes its name with it. */
public final class RenameStatement {
    private final SchemaDraft draft;
    private final ObjectRef ref;
    private final boolean ifExists;
    private final String text;

    public RenameStatement(SchemaDraft draft, ObjectRef ref, boolean ifExists, String text) {
        this.draft = draft;
        this.ref = ref;
        this.ifExists = ifExists;
        this.text = text;
    }

    public void rename(Name target) {
        ObjectId old = ref.find(draft);
        if (old == null
                && ref.id().kind() == Kind.SCHEMA
                && draft.renaming().hasObjectsIn(ref.id().name())) {
            old = ref.id();
        }
        ObjectId named = new ObjectRef(withName(ref.id(), target), ref.hasArguments()).find(draft);
        if (old == null) {
            adopt(named, ref.id().qualifiedName());
        } else if (!target.equals(old.qualifiedName()) && isAbove(old)) {
            rename(old, withName(old, target));
        }
    }

    public void renameConstraint(String from, String to) {
        ObjectId parent = parent();
        if (parent == null) {
            return;
        }
        Kind kind = parent.kind() == Kind.TYPE ? Kind.DOMAIN_CONSTRAINT : Kind.CONSTRAINT;
        ObjectId old = ObjectId.member(kind, parent.qualifiedName(), from);
        if (draft.find(old) != null) {
            draft.partitionIndexes().keep(old);
            rename(old, old.withName(to));
        } else if (!renameNotNull(parent, from, to)) {
            adoptMember(old, to);
        }
    }

    public void renameColumn(String from, String to) {
        ObjectId parent = parent();
        if (parent == null) {
            return;
        }
        Name relation = parent.qualifiedName();
        ObjectId old = ObjectId.member(Kind.COLUMN, relation, from);
        if (parent.kind() != Kind.VIEW && draft.origin(old) == null) {
            if (!draft.tables().isIncomplete(relation)) {
                adoptMember(old, to);
            }
            return;
        } else if (draft.find(parent) instanceof Table table
                && table.column(from).filter(column -> !column.local()).isPresent()) {
            throw new Mistake("cannot rename inherited " + old + "; rename it in the parent");
        }
        Map<ObjectId, ObjectId> renames = new LinkedHashMap<>();
        List<Name> tops = new ArrayList<>(List.of(relation));
        tops.addAll(parent.kind() == Kind.TYPE ? draft.tables().ofType(relation) : List.of());
        for (Name top : tops) {
            for (Name member : draft.tables().family(top, false)) {
                ObjectId column = ObjectId.member(Kind.COLUMN, member, from);
                if (draft.origin(column.withName(to)) != null) {
                    throw new Mistake("duplicate column: " + quote(to) + " on " + member);
                }
                renames.put(column, column.withName(to));
            }
        }
        draft.renaming().apply(new Renames(renames, Map.of()), old);
        remember(old, old.withName(to));
    }

    public void renameValue(String from, String to) {
        ObjectId id = parent();
        if (id == null) {
            return;
        }
        EnumType type = draft.require(id, EnumType.class);
        if (type.values().contains(from) && type.values().contains(to)) {
            throw new Mistake("duplicate enum value: " + literal(to) + " in " + type.name());
        } else if (type.values().contains(from)) {
            draft.renaming().apply(new Renames(Map.of(), Map.of(type.name(), Map.of(from, to))), id);
        } else if (!type.values().contains(to)) {
            throw new Mistake(literal(from) + " is not a value of " + type.name());
        }
        Origin origin = requireNonNull(draft.origin(id));
        Stream<Directive> earlier = origin.hints().stream().map(hint -> {
            if (hint instanceof Directive.ValueRenamedFrom directive
                    && directive.value().equals(from)) {
                return new Directive.FormerValue(directive.old(), to);
            }
            return hint instanceof Directive.FormerValue former
                            && former.value().equals(from)
                    ? new Directive.FormerValue(former.old(), to)
                    : hint;
        });
        draft.setOrigin(
                id,
                new Origin(
                        origin.position(),
                        origin.searchPath(),
                        false,
                        Stream.concat(earlier, Stream.of(new Directive.FormerValue(from, to)))
                                .toList()));
    }

    private void rename(ObjectId found, ObjectId target) {
        ObjectId holder = found.kind() == Kind.INDEX
                ? requireNonNullElse(draft.names().holder(found.qualifiedName()), found)
                : found;
        ObjectId renamed = holder.equals(found) ? target : holder.withName(target.name());
        SchemaObject object = draft.find(holder);
        Map<ObjectId, ObjectId> renames = new LinkedHashMap<>(Map.of(holder, renamed));
        if (object instanceof Constraint key && key.body() instanceof Constraint.Indexed) {
            renames.put(Indexes.indexId(key), Indexes.indexId(key).withName(target.name()));
        }
        if (!holder.schema().equals(renamed.schema()) && (object instanceof Table || object instanceof View)) {
            dependents(object).forEach(id -> renames.put(id, withName(id, new Name(renamed.schema(), id.name()))));
        }
        boolean taken = draft.find(renamed) != null
                || (object != null
                        && draft.names().clash(new Renamer(new Renames(renames, Map.of())).rename(object)) != null);
        if (taken) {
            throw new Mistake("cannot rename " + holder + " to " + renamed.label() + ": that name is declared already");
        }
        draft.renaming().apply(new Renames(renames, Map.of()), holder);
        remember(holder, renamed);
    }

    /** The indexes and sequences that move to another schema with their table. */
    private List<ObjectId> dependents(SchemaObject relation) {
        Name name = relation.id().qualifiedName();
        List<ObjectId> ids = new ArrayList<>();
        draft.members(name).stream().map(Indexes::of).filter(Objects::nonNull).forEach(index -> ids.add(index.id()));
        draft.tiedTo(name).stream().filter(Sequence.class::isInstance).forEach(sequence -> ids.add(sequence.id()));
        for (Column column : relation instanceof Table table ? table.columns() : List.<Column>of()) {
            if (column.value() instanceof ColumnValue.Identity identity) {
                ids.add(ObjectId.of(Kind.SEQUENCE, identity.sequence()));
            }
        }
        return ids;
    }

    private boolean renameNotNull(ObjectId parent, String from, String to) {
        for (Column column : draft.find(parent) instanceof Table table ? table.columns() : List.<Column>of()) {
            String name = requireNonNullElse(
                    column.notNullName(), GeneratedNames.of(parent.name(), column.name(), "not_null"));
            if (column.notNull() && name.equals(from)) {
                draft.tables()
                        .changeColumn(
                                column.table(),
                                true,
                                column.name(),
                                old -> new Column(
                                        old.table(),
                                        old.name(),
                                        old.type(),
                                        old.collation(),
                                        true,
                                        to.endsWith("_not_null") ? null : to,
                                        old.value(),
                                        old.tuning(),
                                        old.local()));
                return true;
            }
        }
        return from.endsWith("_not_null");
    }

    private void remember(ObjectId old, ObjectId renamed) {
        Origin origin = draft.origin(renamed);
        if (origin != null) {
            draft.setOrigin(renamed, new Origin(origin.position(), origin.searchPath(), false, origin.hints()));
        } else if (renamed.kind() == Kind.SCHEMA) {
            draft.declareHere(new Namespace(renamed.name()));
        }
        draft.addHints(renamed, List.of(new Directive.FormerName(old.qualifiedName())));
        draft.mention(renamed, Mention.Aspect.DEFINITION);
        draft.renaming().needs(old, renamed);
    }

    /** The table or type that has the member; null if the statement is skipped. */
    private @Nullable ObjectId parent() {
        ObjectId parent = ref.find(draft);
        if (parent == null) {
            adopt(null, ref.id().qualifiedName());
            return null;
        }
        return parent;
    }

    /** A script that renames what it creates only later means the database's object, which cannot be followed. */
    private boolean isAbove(ObjectId id) {
        if (draft.isDeclaredInThisFile(id) && !draft.isDeclaredEarlier(id)) {
            if (!ifExists) {
                throw new Mistake(id + " is renamed here before it is declared");
            }
            draft.warn("skipped by IF EXISTS: " + id + " is declared only further on");
            draft.leaveUnread(UnreadStatement.Form.CODE, text);
            return false;
        }
        return true;
    }

    private void adoptMember(ObjectId old, String to) {
        if (!draft.outside().isOpen() || draft.origin(old.withName(to)) == null) {
            throw new Undeclared(old.qualifiedName(), old + " is not declared");
        }
        draft.addHints(old.withName(to), List.of(new Directive.FormerName(old.qualifiedName())));
    }

    /** Where the files declare only the new name, the statement says what the database may still call the object. */
    private void adopt(@Nullable ObjectId declared, Name old) {
        boolean elsewhere = old.schema().isEmpty() || draft.outside().isForeignSchema(old.schema());
        if (!draft.outside().isOpen() || (declared == null && !ifExists && !elsewhere)) {
            throw new Undeclared(old, ref + " is not declared");
        } else if (declared == null) {
            draft.warn("ignored statement: " + ref + " is not declared");
            draft.leaveUnread(UnreadStatement.Form.CODE, text);
        } else {
            ObjectId holder = declared.kind() == Kind.INDEX ? draft.names().holder(declared.qualifiedName()) : null;
            draft.addHints(requireNonNullElse(holder, declared), List.of(new Directive.FormerName(old)));
            draft.renaming().needs(withName(declared, old), declared);
        }
    }

    private static ObjectId withName(ObjectId id, Name name) {
        return new ObjectId(id.kind(), name.schema(), id.parent(), name.name(), id.arguments());
    }
}
