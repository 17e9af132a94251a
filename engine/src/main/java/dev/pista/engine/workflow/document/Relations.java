package dev.pista.engine.workflow.document;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Deferral;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.Serials;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.ConstraintDdl;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.schema.ddl.IndexDdl;
import dev.pista.engine.text.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The tables and views of a document, with all that hangs on them. */
final class Relations {
    private final Subject subject;
    private final Schema schema;
    private final Map<ObjectId, Sequence> serials = new HashMap<>();
    private final Map<Name, SortedMap<String, String>> columnComments = new HashMap<>();

    Relations(Subject subject) {
        this.subject = subject;
        schema = subject.schema();
        schema.all(Sequence.class).stream()
                .filter(subject::isSerial)
                .forEach(sequence -> serials.put(requireNonNull(sequence.owner()), sequence));
        schema.comments().forEach((id, comment) -> {
            if (id.kind() == Kind.COLUMN) {
                columnComments
                        .computeIfAbsent(id.parentName(), name -> new TreeMap<>())
                        .put(id.name(), comment);
            }
        });
    }

    static ObjectNode counting(ObjectNode json, SequenceOptions options) {
        return json.put("start", options.start())
                .put("min", options.min())
                .put("max", options.max())
                .put("increment", options.increment())
                .put("cache", options.cache())
                .put("cycle", options.cycle());
    }

    void table(ObjectNode json, Table table) {
        Table.PartitionKey key = table.partitionKey();
        subject.identify(json, table.id())
                .put("bulk_alter", subject.has(table.id(), Directive.Flag.BULK_ALTER))
                .put("ignore", subject.has(table.id(), Directive.Flag.IGNORE))
                .put("table_space", table.storage().tablespace());
        table.storage().parameters().values().forEach(json.putObject("storage_params")::put);
        json.put("unlogged", table.storage().unlogged())
                .put("partitioned", table.isPartitioned())
                .put("partition_def", key == null ? null : key.strategy() + " " + IndexDdl.keys(key.keys()))
                .put(
                        "partition_of",
                        table.parents().isEmpty()
                                ? null
                                : table.parents().get(0).sql())
                .put(
                        "partition_bound",
                        table.partition() == null
                                ? null
                                : table.partition().bound().sql())
                .put("row_security", table.rowSecurity().enabled())
                .put("force_row_security", table.rowSecurity().forced());
        ArrayNode columns = json.putArray("columns");
        table.columns().stream()
                .filter(column -> isListed(table, column))
                .forEach(column -> column(columns.addObject(), column));
        ObjectNode constraints = json.putObject("constraints");
        ObjectNode foreignKeys = json.putObject("foreign_keys");
        for (Constraint constraint : schema.members(table.name(), Constraint.class)) {
            constraint(
                    (constraint.body() instanceof Constraint.ForeignKey ? foreignKeys : constraints)
                            .putObject(constraint.name()),
                    constraint);
        }
        members(json.putObject("indexes"), table.name(), Index.class, this::index);
        members(json.putObject("policies"), table.name(), Policy.class, this::policy);
        members(json.putObject("triggers"), table.name(), Trigger.class, this::trigger);
        json.put("comment", subject.comment(table.id()));
    }

    void view(ObjectNode json, View view) {
        Map<String, String> parameters =
                new TreeMap<>(view.storage().parameters().values());
        subject.identify(json, view.id())
                .put("definition", view.query().sql())
                .put("materialized", view.materialized())
                .put(
                        "check_option",
                        requireNonNullElse(parameters.remove("check_option"), "")
                                .toLowerCase(Locale.ROOT));
        parameters.forEach(json.putObject("storage_params")::put);
        members(json.putObject("indexes"), view.name(), Index.class, this::index);
        members(json.putObject("triggers"), view.name(), Trigger.class, this::trigger);
        json.put("comment", subject.comment(view.id()));
        columnComments.getOrDefault(view.name(), new TreeMap<>()).forEach(json.putObject("column_comments")::put);
        json.put("ignore", subject.has(view.id(), Directive.Flag.IGNORE));
    }

    /** Files list the columns that they write out. A database lists a partition's too. */
    private boolean isListed(Table table, Column column) {
        Position own = subject.declared().position(column.id());
        return column.local()
                || (subject.isDatabase()
                        ? table.partition() != null
                        : own != null && !own.equals(subject.declared().position(table.id())));
    }

    private <T extends TableMember> void members(
            ObjectNode json, Name relation, Class<T> type, BiConsumer<ObjectNode, T> fields) {
        schema.members(relation, type).stream()
                .filter(subject.shown())
                .forEach(member -> fields.accept(json.putObject(member.id().name()), member));
    }

    private void column(ObjectNode json, Column column) {
        Sequence serial = serials.get(column.id());
        ColumnValue.Identity identity = column.value() instanceof ColumnValue.Identity value ? value : null;
        ColumnValue.Generated generated = column.value() instanceof ColumnValue.Generated value ? value : null;
        Expression value = generated != null
                ? generated.expression()
                : serial == null || subject.isDatabase() ? column.defaultValue() : null;
        json.put("name", column.name())
                .put("rename_from", subject.renameFrom(column.id()))
                .put("type", serial == null ? Subject.type(column.type()) : Serials.typeName(column.type()))
                .put(
                        "serial_sequence",
                        serial != null && subject.isDatabase() ? serial.name().sql() : null)
                .put("not_null", column.notNull())
                .put("not_null_name", column.notNullName())
                .put("default", Objects.toString(value, null))
                .put("identity", identity == null ? "" : identity.always() ? "always" : "by_default");
        json.set(
                "identity_sequence",
                identity == null ? json.nullNode() : counting(json.objectNode(), identity.options()));
        String typeStorage = subject.catalog().typeStorage().getOrDefault(column.id(), "");
        TypeRef base = schema.baseType(column.type());
        json.put("generated", generated == null ? "" : generated.stored() ? "stored" : "virtual")
                .put("collation", Objects.toString(column.collation(), null))
                .put(
                        "storage_type",
                        requireNonNullElse(column.tuning().storage(), typeStorage)
                                .toLowerCase(Locale.ROOT))
                .put("type_storage", typeStorage)
                .put("compression", requireNonNullElse(column.tuning().compression(), ""))
                .put("comment", subject.comment(column.id()))
                .put(
                        "base_type",
                        base.name().schema().isEmpty() ? base.name().name() : Subject.type(TypeRef.of(base.name())))
                .put("is_array", base.array());
    }

    private void constraint(ObjectNode json, Constraint constraint) {
        Constraint.Body body = constraint.body();
        json.put("oid", subject.oid(constraint.id()))
                .put("name", constraint.name())
                .put("rename_from", subject.renameFrom(constraint.id()))
                .put("type", type(body))
                .put("definition", ConstraintDdl.unnamed(constraint));
        columns(body).forEach(json.putArray("columns")::add);
        Optional<String> index = subject.declared()
                .hint(constraint.id(), Directive.UsingIndex.class)
                .map(using -> using.index().name().name());
        json.put("deferrable", constraint.deferral() != Deferral.NOT_DEFERRABLE)
                .put("deferred", constraint.deferral() == Deferral.INITIALLY_DEFERRED)
                .put("validated", constraint.valid())
                .put("inherited", subject.isDatabase() && Indexes.parent(constraint) != null)
                .put("index_name", index.orElse(""))
                .put("comment", subject.comment(constraint.id()));
        if (body instanceof Constraint.ForeignKey key) {
            json.put("schema", constraint.table().schema())
                    .put("table", constraint.table().name())
                    .put("ref_schema", key.target().schema())
                    .put("ref_table", key.target().name());
            key.targetColumns().forEach(json.putArray("ref_columns")::add);
            json.put("on_delete", key.onDelete().sql().toLowerCase(Locale.ROOT))
                    .put("on_update", key.onUpdate().sql().toLowerCase(Locale.ROOT))
                    .put("match", key.matchFull() ? "full" : "simple");
        }
        json.put("auto_named", subject.declared().hasGeneratedName(constraint.id()));
    }

    private static String type(Constraint.Body body) {
        if (body instanceof Constraint.Key key) {
            return key.primary() ? "primary_key" : "unique";
        }
        return body instanceof Constraint.Check
                ? "check"
                : body instanceof Constraint.Exclusion ? "exclusion" : "foreign_key";
    }

    private static List<String> columns(Constraint.Body body) {
        if (body instanceof Constraint.Indexed indexed) {
            return indexed.index().keys().stream()
                    .flatMap(key -> key.expression().asColumn().stream())
                    .toList();
        }
        return body instanceof Constraint.Check check
                ? check.expression().columns()
                : ((Constraint.ForeignKey) body).columns();
    }

    private void index(ObjectNode json, Index index) {
        IndexShape shape = index.shape();
        subject.identify(json, index.id())
                .put("table", index.table().name())
                .put("definition", definition(index))
                .put("table_space", shape.tablespace())
                .put("concurrently", subject.has(index.id(), Directive.Flag.CONCURRENTLY))
                .put("comment", subject.comment(index.id()))
                .put("attached", index.parent() != null);
        ArrayNode columns = json.putArray("columns");
        ArrayNode keys = json.putArray("keys");
        for (IndexKey key : shape.keys()) {
            columns.add(key.expression().asColumn().orElse(null));
            keys.add(IndexDdl.key(key));
        }
        shape.include().forEach(json.putArray("include")::add);
        json.put("unique", index.unique())
                .put("method", shape.method())
                .put("partial", shape.predicate() != null)
                .put("where", Objects.toString(shape.predicate(), null))
                .put("auto_named", subject.declared().hasGeneratedName(index.id()));
    }

    private void policy(ObjectNode json, Policy policy) {
        json.put("name", policy.name())
                .put("rename_from", subject.renameFrom(policy.id()))
                .put("schema", policy.table().schema())
                .put("table", policy.table().name())
                .put("permissive", policy.permissive())
                .put("command", policy.command());
        policy.roles().forEach(json.putArray("roles")::add);
        json.put("using", Objects.toString(policy.using(), null))
                .put("with_check", Objects.toString(policy.withCheck(), null))
                .put("comment", subject.comment(policy.id()));
    }

    private void trigger(ObjectNode json, Trigger trigger) {
        json.put("schema", trigger.table().schema())
                .put("table", trigger.table().name())
                .put("name", trigger.name())
                .put("rename_from", subject.renameFrom(trigger.id()))
                .put("definition", definition(trigger))
                .put("state", trigger.firing().name().toLowerCase(Locale.ROOT))
                .put("comment", subject.comment(trigger.id()));
    }

    /** The statement without its semicolon. */
    private static String definition(SchemaObject object) {
        String sql = Ddl.create(object);
        return sql.substring(0, sql.length() - 1);
    }
}
