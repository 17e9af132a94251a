package dev.pista.engine.workflow.document;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pista.engine.database.catalog.CatalogOnly;
import dev.pista.engine.plan.print.JsonText;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.ExecuteStatement;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The whole document. Every field of an object is always there, so that a reader need not test for it. */
public final class SchemaDocument {
    private final ObjectNode root = JsonNodeFactory.instance.objectNode();
    private final Subject subject;

    private SchemaDocument(Subject subject) {
        this.subject = subject;
        Relations relations = new Relations(subject);
        section("tables", Table.class, relations::table);
        section("views", View.class, relations::view);
        section("enums", EnumType.class, this::enumType);
        section("domains", Domain.class, this::domain);
        section("composite_types", CompositeType.class, this::compositeType);
        section("sequences", Sequence.class, this::sequence);
        section("routines", Routine.class, this::routine);
        ArrayNode executes = root.putArray("execute_stmts");
        for (ExecuteStatement statement : subject.declared().executes()) {
            executes.addObject()
                    .put("sql", statement.sql())
                    .put("check_sql", requireNonNullElse(statement.check(), ""))
                    .put("first", statement.first());
        }
    }

    public static SchemaDocument ofFiles(Declarations declared) {
        return new SchemaDocument(new Subject(declared, object -> true, CatalogOnly.NONE, false));
    }

    /** The schema may hold more than is shown, such as the domain of a column. */
    public static SchemaDocument ofDatabase(Schema schema, Predicate<SchemaObject> shown, CatalogOnly catalog) {
        return new SchemaDocument(new Subject(Declarations.of(schema), shown, catalog, true));
    }

    public JsonNode root() {
        return root;
    }

    public String text() {
        return JsonText.of(json -> {
            try (JsonParser tokens = root.traverse()) {
                tokens.nextToken();
                json.copyCurrentStructure(tokens);
            }
        });
    }

    private <T extends SchemaObject> void section(String name, Class<T> type, BiConsumer<ObjectNode, T> fields) {
        ObjectNode section = root.putObject(name);
        for (T object : subject.schema().all(type)) {
            if (subject.shown().test(object) && !(object instanceof Sequence sequence && subject.isSerial(sequence))) {
                fields.accept(section.putObject(object.id().label()), object);
            }
        }
    }

    private void enumType(ObjectNode json, EnumType type) {
        subject.identify(json, type.id());
        type.values().forEach(json.putArray("values")::add);
        Map<String, String> renames = new TreeMap<>();
        for (Directive hint : subject.declared().hints(type.id())) {
            if (hint instanceof Directive.ValueRenamedFrom renamed) {
                renames.put(renamed.value(), renamed.old());
            }
        }
        renames.forEach(json.putObject("value_rename_from")::put);
        close(json, type.id());
    }

    private void domain(ObjectNode json, Domain domain) {
        subject.identify(json, domain.id())
                .put("base_type", Subject.type(domain.base()))
                .put("not_null", domain.notNull())
                .put("default", Objects.toString(domain.defaultValue(), null))
                .put("collation", Objects.toString(domain.collation(), null));
        ArrayNode constraints = json.putArray("constraints");
        for (DomainConstraint constraint : subject.schema().all(DomainConstraint.class)) {
            if (constraint.domain().equals(domain.name())) {
                constraints
                        .addObject()
                        .put("name", constraint.name())
                        .put("definition", "CHECK (" + constraint.check() + ")")
                        .put("validated", constraint.valid())
                        .put("comment", subject.comment(constraint.id()));
            }
        }
        close(json, domain.id());
    }

    private void compositeType(ObjectNode json, CompositeType type) {
        ArrayNode attributes = subject.identify(json, type.id()).putArray("attributes");
        for (Attribute attribute : type.attributes()) {
            ObjectId id = ObjectId.member(Kind.COLUMN, type.name(), attribute.name());
            attributes
                    .addObject()
                    .put("name", attribute.name())
                    .put("type", Subject.type(attribute.type()))
                    .put("collation", Objects.toString(attribute.collation(), null))
                    .put("rename_from", subject.renameFrom(id))
                    .put("comment", subject.comment(id));
        }
        close(json, type.id());
    }

    private void sequence(ObjectNode json, Sequence sequence) {
        ObjectId owner = sequence.owner();
        subject.name(json, sequence.id())
                .put("data_type", sequence.options().type().sql());
        Relations.counting(json, sequence.options())
                .put("unlogged", sequence.unlogged())
                .put("owner_table", owner == null ? null : owner.parent())
                .put("owner_column", owner == null ? null : owner.name())
                .put("rename_from", subject.renameFrom(sequence.id()));
        close(json, sequence.id());
    }

    private void routine(ObjectNode json, Routine routine) {
        ArrayNode arguments = subject.name(json, routine.id())
                .put("procedure", routine.isProcedure())
                .putArray("args");
        for (Parameter parameter : routine.parameters()) {
            arguments
                    .addObject()
                    .put("mode", parameter.mode().name())
                    .put("name", parameter.name())
                    .put("type", Subject.type(parameter.type()))
                    .put("default", Objects.toString(parameter.defaultValue(), ""));
        }
        Routine.Source source = routine.body() instanceof Routine.Source text ? text : new Routine.Source("", null);
        Routine.Traits traits = routine.traits();
        json.put("return_type", routine.returns() == null ? "" : Subject.type(routine.returns()))
                .put("returns_set", routine.returnsSet())
                .put("language", routine.language())
                .put("body", source.text())
                .put("obj_file", requireNonNullElse(source.library(), ""))
                .put(
                        "sql_body",
                        routine.body() instanceof Routine.Standard body
                                ? body.text().sql()
                                : "")
                .put("volatility", traits.volatility().name())
                .put("strict", traits.strict())
                .put("security_definer", traits.securityDefiner())
                .put("leakproof", traits.leakproof())
                .put("parallel", traits.parallel())
                .put("cost", unlessUsual(traits.cost(), Set.of("c", "internal").contains(routine.language()) ? 1 : 100))
                .put("rows", unlessUsual(traits.rows(), routine.returnsSet() ? 1000 : 0));
        ArrayNode settings = json.putArray("config");
        for (Routine.Setting setting : routine.settings()) {
            setting.values()
                    .forEach(settings.addObject().put("name", setting.name()).putArray("args")::add);
        }
        close(json, routine.id());
    }

    private static @Nullable BigDecimal unlessUsual(float value, float usual) {
        return value == usual
                ? null
                : new BigDecimal(new BigDecimal(Float.toString(value))
                        .stripTrailingZeros()
                        .toPlainString());
    }

    private void close(ObjectNode json, ObjectId id) {
        json.put("comment", subject.comment(id)).put("ignore", subject.has(id, Directive.Flag.IGNORE));
    }
}
