package dev.pista.engine.diff;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps what the files lack but a statement that is not read may have made. Such an object is left alone as an
 * unmanaged one is, and such a column, default or value is added to the declarations. No consent changes that.
 */
final class HeldBack {
    private final List<UnreadStatement> statements;
    private final Schema current;
    private final List<UnreadText> texts;
    private final Map<ObjectId, UnreadText> kept = new HashMap<>();
    private final Set<Diagnostic> warnings = new LinkedHashSet<>();

    HeldBack(Declarations declared, Schema current) {
        this.current = current;
        statements = declared.unread();
        Map<String, List<Routine>> routines = statements.isEmpty()
                ? Map.of()
                : Stream.concat(declared.schema().all(Routine.class).stream(), current.all(Routine.class).stream())
                        .filter(routine -> !Set.of("c", "internal").contains(routine.language()))
                        .collect(Collectors.groupingBy(
                                routine -> routine.name().name().toLowerCase(Locale.ROOT)));
        texts = statements.stream()
                .map(statement -> new UnreadText(statement, routines))
                .filter(UnreadText::counts)
                .toList();
    }

    /** The declarations, with the parts of their tables and types that must stay. */
    Declarations completed(Declarations declared, Scope scope) {
        if (texts.isEmpty()) {
            return declared;
        }
        Schema schema = declared.schema();
        List<SchemaObject> objects =
                schema.objects().stream().map(this::completed).toList();
        Map<ObjectId, String> comments = new LinkedHashMap<>(schema.comments());
        current.comments().forEach((id, comment) -> {
            boolean isDeclared = schema.has(id) || declared.origins().containsKey(id);
            if (!comments.containsKey(id)
                    && (kept.containsKey(id)
                            || (isDeclared
                                    && holds(
                                            "the comment on " + id,
                                            text -> text.has("comment") && text.names(id.name()))))) {
                comments.put(id, comment);
            }
        });
        Map<ObjectId, List<Grant>> grants = new LinkedHashMap<>(schema.grants());
        kept.keySet().stream()
                .filter(current.grants()::containsKey)
                .forEach(id -> grants.putIfAbsent(id, current.grantsOn(id)));
        if (scope.manages(Scope.Managed.GRANTS)) {
            current.grants().forEach((id, held) -> {
                if (schema.has(id)) {
                    keepPrivileges(id, schema.grantsOn(id), held).ifPresent(all -> grants.put(id, all));
                }
            });
        }
        return new Declarations(
                new Schema(objects, comments, schema.owners(), grants),
                declared.origins(),
                declared.executes(),
                declared.diagnostics(),
                declared.hinted(),
                statements);
    }

    /** Those of the omitted objects that may go. With a blank file among the others, none may. */
    List<SchemaObject> mayGo(List<SchemaObject> omitted) {
        if (statements.isEmpty()) {
            return omitted;
        }
        for (SchemaObject object : omitted) {
            Optional<UnreadText> cause = cause(text -> mayHaveMade(text, object));
            cause.ifPresent(text -> kept.put(object.id(), text));
        }
        for (SchemaObject object : omitted) {
            if (kept.containsKey(object.id()) && !isPartOfKept(object)) {
                warn(object.id().toString(), requireNonNull(kept.get(object.id())));
            }
        }
        List<SchemaObject> going = omitted.stream()
                .filter(object -> !kept.containsKey(object.id()) && !isPartOfKept(object))
                .toList();
        List<Diagnostic> errors = statements.stream()
                .filter(statement -> statement.form() == UnreadStatement.Form.BLANK_FILE && !going.isEmpty())
                .map(blank -> UnreadStatement.blankFile(
                        blank.position(),
                        ", and no other file declares " + going.get(0).id()))
                .toList();
        if (!errors.isEmpty()) {
            throw new PistaException(errors);
        }
        return going;
    }

    /** The declarations, with a warning for each thing that was kept so far. */
    Declarations withWarnings(Declarations declared) {
        return warnings.isEmpty()
                ? declared
                : new Declarations(
                        declared.schema(),
                        declared.origins(),
                        declared.executes(),
                        Stream.concat(declared.diagnostics().stream(), warnings.stream())
                                .toList(),
                        declared.hinted(),
                        statements);
    }

    /** The declared privileges with what a statement may have granted and without what it may have revoked, if that differs. */
    private Optional<List<Grant>> keepPrivileges(ObjectId id, List<Grant> declared, List<Grant> held) {
        Predicate<UnreadText> names = text ->
                text.reaches(id.qualifiedName()) || (text.has("all") && text.has("schema") && text.names(id.schema()));
        Set<Grant> result = new TreeSet<>(declared);
        for (Grant grant : held) {
            if (!declared.contains(grant)
                    && holds(
                            "the grant to " + quote(grant.grantee()) + " on " + id,
                            names.and(
                                    text -> text.has("grant") && (text.names(grant.grantee()) || text.isDynamic())))) {
                result.add(grant);
            }
        }
        for (Grant grant : Grant.builtIn(id.kind())) {
            if (declared.contains(grant)
                    && !held.contains(grant)
                    && holds("the revoke from PUBLIC on " + id, names.and(text -> text.has("revoke")))) {
                result.remove(grant);
            }
        }
        return result.equals(new TreeSet<>(declared)) ? Optional.empty() : Optional.of(List.copyOf(result));
    }

    private boolean mayHaveMade(UnreadText text, SchemaObject object) {
        String name = object.id().name();
        if (object instanceof TableMember member) {
            boolean reached = text.reaches(member.table());
            return (text.names(name)
                            && (reached || text.isDynamic() || !object.id().isMember()))
                    || (reached && (text.isOpaque() || text.has(keywords(member))));
        } else if (object instanceof DomainConstraint constraint) {
            return text.names(constraint.domain().name()) && text.has("check");
        } else if (object instanceof Table table) {
            return text.names(name)
                    || (table.foreign() != null
                            && text.has("import")
                            && text.names(table.foreign().server()))
                    || (table.parents().stream().anyMatch(text::reaches)
                            && (text.isOpaque() || (text.isDynamic() && text.has("partition", "inherits", "inherit"))));
        } else if (object.id().kind() == Kind.CAST) {
            return text.has("cast")
                    && object.id().arguments().stream()
                            .anyMatch(type -> text.names(type.name().name()));
        }
        return object instanceof DefaultPrivileges ? text.has("privileges") : text.names(name);
    }

    /** The words by which a statement can give a table such a member without naming it. */
    private static String[] keywords(TableMember member) {
        if (member instanceof Constraint constraint) {
            return constraint.body() instanceof Constraint.Key key
                    ? new String[] {key.primary() ? "primary" : "unique"}
                    : new String[] {
                        constraint.body() instanceof Constraint.Check
                                ? "check"
                                : constraint.body() instanceof Constraint.ForeignKey ? "references" : "exclude"
                    };
        }
        return member instanceof Column
                ? new String[0]
                : new String[] {member.id().kind().label()};
    }

    private boolean isPartOfKept(SchemaObject object) {
        if (object instanceof Sequence sequence && sequence.owner() != null) {
            return kept.containsKey(sequence.owner())
                    || kept.containsKey(sequence.owner().withKind(Kind.DEFAULT))
                    || isKept(sequence.owner().parentName());
        } else if (object instanceof Table table) {
            return table.parents().stream().anyMatch(this::isKept);
        } else if (object instanceof Namespace schema) {
            return kept.keySet().stream().anyMatch(id -> id.schema().equals(schema.name()));
        }
        return object instanceof TableMember member
                ? isKept(member.table())
                : object.id().isMember() && isKept(object.id().parentName());
    }

    private boolean isKept(Name relation) {
        return Stream.concat(Stream.of(relation), Departures.ancestors(current, relation).stream())
                .anyMatch(name -> kept.containsKey(current.relationId(name)));
    }

    private SchemaObject completed(SchemaObject declared) {
        SchemaObject existing = current.get(declared.id());
        if (declared instanceof Table table && existing instanceof Table old) {
            return completed(table, old);
        } else if (declared instanceof View view
                && existing instanceof View old
                && !view.materialized()
                && !old.materialized()) {
            return completed(view, old);
        } else if (declared instanceof EnumType type && existing instanceof EnumType old) {
            return new EnumType(
                    type.name(),
                    merged(
                            type.values(),
                            old.values(),
                            value -> value,
                            value -> holds(
                                    "the value " + literal(value) + " of " + type.id(),
                                    text -> text.names(type.name().name())
                                            && (text.names(value) || (text.isDynamic() && text.has("value"))))));
        } else if (declared instanceof CompositeType type && existing instanceof CompositeType old) {
            return new CompositeType(
                    type.name(),
                    merged(
                            type.attributes(),
                            old.attributes(),
                            Attribute::name,
                            attribute -> holdsColumn(ObjectId.member(Kind.COLUMN, type.name(), attribute.name()))));
        } else if (declared instanceof Domain domain && existing instanceof Domain old) {
            Predicate<UnreadText> alters = text -> text.names(domain.name().name()) && text.has("domain");
            boolean keepsDefault = domain.defaultValue() == null
                    && old.defaultValue() != null
                    && holds("the default of " + domain.id(), alters.and(text -> text.has("default")));
            boolean notNull = domain.notNull()
                    || (old.notNull() && holds("NOT NULL on " + domain.id(), alters.and(text -> text.has("null"))));
            return new Domain(
                    domain.name(),
                    domain.base(),
                    domain.collation(),
                    keepsDefault ? old.defaultValue() : domain.defaultValue(),
                    notNull,
                    domain.dropsBaseDefault() && !keepsDefault);
        } else if (declared instanceof Index index
                && existing instanceof Index old
                && old.shape().hasStatisticsTargets()) {
            IndexShape kept = index.shape().withStatisticsOf(old.shape());
            // The statement may have reached a partition's copy through its parent.
            Predicate<UnreadText> names = text -> text.names(index.name().name())
                    || (old.parent() != null && text.names(old.parent().name()));
            boolean keeps = !kept.equals(index.shape())
                    && holds("the statistics target of " + index.id(), names.and(text -> text.has("statistics")));
            return keeps ? index.withShape(kept) : index;
        }
        return declared;
    }

    private Table completed(Table table, Table old) {
        if (cause(text -> text.isDynamic() || reaches(text, table.name())).isEmpty()) {
            return table;
        }
        List<Column> columns = merged(
                table.columns().stream()
                        .map(column -> old.column(column.name())
                                .map(was -> completed(column, was))
                                .orElse(column))
                        .toList(),
                old.columns(),
                Column::name,
                column -> holdsColumn(column.id()));
        Table.RowSecurity wanted = table.rowSecurity();
        Table.RowSecurity had = old.rowSecurity();
        boolean weakens = (had.enabled() && !wanted.enabled()) || (had.forced() && !wanted.forced());
        Table.RowSecurity security =
                weakens && holds("row security on " + table.id(), text -> changes(text, table.name(), "security"))
                        ? new Table.RowSecurity(had.enabled() || wanted.enabled(), had.forced() || wanted.forced())
                        : wanted;
        boolean keepsIdentity = table.replicaIdentity().equals(Table.ReplicaIdentity.DEFAULT)
                && !old.replicaIdentity().equals(table.replicaIdentity())
                && holds("the replica identity of " + table.id(), text -> changes(text, table.name(), "replica"));
        boolean keepsParents = table.parents().isEmpty()
                && !old.parents().isEmpty()
                && holds(
                        "the link of " + table.id() + " to its parent",
                        text -> changes(text, table.name(), "attach", "inherit"));
        return new Table(
                table.name(),
                keepsParents
                        ? columns.stream()
                                .map(column -> column.placed(
                                        table.name(),
                                        old.column(column.name())
                                                .map(Column::local)
                                                .orElse(true)))
                                .toList()
                        : columns,
                table.partitionKey(),
                keepsParents ? old.partition() : table.partition(),
                keepsParents ? old.inherits() : table.inherits(),
                table.ofType(),
                table.storage(),
                security,
                keepsIdentity ? old.replicaIdentity() : table.replicaIdentity(),
                table.foreign());
    }

    private View completed(View view, View old) {
        Map<String, String> options = new HashMap<>(view.storage().parameters().values());
        old.storage().parameters().values().forEach((name, value) -> {
            if (!options.containsKey(name)
                    && holds("the option " + name + " of " + view.id(), text -> changes(text, view.name(), name))) {
                options.put(name, value);
            }
        });
        return view.withStorage(view.storage().withParameters(Options.of(options)));
    }

    private Column completed(Column column, Column old) {
        Column result = column;
        Predicate<UnreadText> names = text -> text.names(column.name());
        if (column.value() instanceof ColumnValue.None && !(old.value() instanceof ColumnValue.None)) {
            String keyword = old.value() instanceof ColumnValue.Default ? "default" : "generated";
            if (keeps(
                    column.id().withKind(Kind.DEFAULT),
                    "the " + (old.value() instanceof ColumnValue.Identity ? "identity" : "default") + " of "
                            + column.id(),
                    names.and(text -> changes(text, column.table(), keyword)))) {
                result = result.withValue(old.value());
            }
        }
        if (old.notNull()
                && !column.notNull()
                && holds(
                        "NOT NULL on " + column.id(),
                        names.and(text -> changes(text, column.table(), "null", "primary", "identity")))) {
            result = result.withNotNull(true);
        }
        return result;
    }

    private boolean holdsColumn(ObjectId column) {
        return keeps(
                column,
                column.toString(),
                text -> reaches(text, column.parentName())
                        ? text.names(column.name()) || text.isOpaque() || text.addsUnnamedColumns()
                        : text.isDynamic() && text.names(column.name()) && text.has("add"));
    }

    private boolean changes(UnreadText text, Name table, String... keywords) {
        return reaches(text, table) && (text.isOpaque() || (text.has("alter") && text.has(keywords)));
    }

    /** What is done to a table is done to its children too. */
    private boolean reaches(UnreadText text, Name table) {
        return text.reaches(table)
                || Departures.ancestors(current, table).stream().anyMatch(text::reaches);
    }

    /** The declared items, and after its old neighbour each other item that stays. */
    private static <T> List<T> merged(
            List<T> declared, List<T> existing, Function<T, String> name, Predicate<T> stays) {
        List<T> result = new ArrayList<>(declared);
        List<String> names = new ArrayList<>(declared.stream().map(name).toList());
        int at = 0;
        for (T item : existing) {
            int found = names.indexOf(name.apply(item));
            if (found >= 0) {
                at = found + 1;
            } else if (stays.test(item)) {
                names.add(at, name.apply(item));
                result.add(at++, item);
            }
        }
        return result;
    }

    private boolean keeps(ObjectId id, String what, Predicate<UnreadText> test) {
        cause(test).ifPresent(text -> kept.put(id, text));
        return holds(what, test);
    }

    private boolean holds(String what, Predicate<UnreadText> test) {
        Optional<UnreadText> cause = cause(test);
        cause.ifPresent(text -> warn(what, text));
        return cause.isPresent();
    }

    private Optional<UnreadText> cause(Predicate<UnreadText> test) {
        return texts.stream().filter(test).findFirst();
    }

    private void warn(String what, UnreadText cause) {
        warnings.add(Diagnostic.warning(
                what
                        + " is not dropped, since this statement may have made it and is not read; declare it to keep it, or take it out of the statement to drop it",
                cause.position()));
    }
}
