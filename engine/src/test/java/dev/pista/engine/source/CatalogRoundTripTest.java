package dev.pista.engine.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pista.engine.database.catalog.BuiltIns;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.View;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Script;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** PostgreSQL runs a script, and the parser must make of it the records that the catalog then holds. */
class CatalogRoundTripTest {
    private static final Scope SCOPE = Scope.of(List.of("public", "app"), EnumSet.allOf(Scope.Managed.class));

    @ParameterizedTest
    @MethodSource("dev.pista.engine.source.Scripts#names")
    void filesYieldWhatTheCatalogYields(String name) {
        assumeTrue(TestPostgres.majorVersion() >= Integer.parseInt(name.substring(0, 2)));
        String script = Scripts.text(name);
        try (TestDatabase database = TestPostgres.create("")) {
            run(database, script);
            try (PlanningSession session = PlanningSession.open(database.target(), SCOPE, new Cancellation())) {
                Declarations declared = session.declarations(Scripts.parse(script));
                assertThat(declared.diagnostics())
                        .allMatch(said -> said.message().contains("that declare nothing"));
                assertSameRecords(declared.schema(), session.snapshot().schema());
                assertThat(session.plan(declared, new PlanOptions(SCOPE, DropKind.all(), Set.of(), Set.of()))
                                .steps())
                        .extracting(Step::sql)
                        .isEmpty();
            }
        }
    }

    /** One statement at a time, since the driver cannot find the end of {@code BEGIN ATOMIC}. */
    private static void run(TestDatabase database, String script) {
        Connection connection = database.connect();
        Script.<String>empty().withText(script, Chunk::text, statement -> TestDatabase.execute(connection, statement));
    }

    private static void assertSameRecords(Schema files, Schema catalog) {
        SoftAssertions softly = new SoftAssertions();
        List<SchemaObject> expected = catalog.objects().stream()
                .filter(object ->
                        !BuiltIns.isBuiltIn(object.id()) && (Indexes.parent(object) == null || files.has(object.id())))
                .toList();
        softly.assertThat(files.objects().stream().map(SchemaObject::id))
                .containsExactlyInAnyOrderElementsOf(
                        expected.stream().map(SchemaObject::id).toList());
        for (SchemaObject object : expected) {
            if (!(object instanceof Extension) && files.has(object.id())) {
                softly.assertThat(comparable(files.get(object.id()))).isEqualTo(comparable(object));
            }
        }
        softly.assertThat(files.comments()).isEqualTo(withoutBuiltIns(catalog.comments()));
        softly.assertThat(files.grants()).isEqualTo(withoutBuiltIns(catalog.grants()));
        softly.assertThat(catalog.owners().entrySet())
                .containsAll(files.owners().entrySet());
        softly.assertAll();
    }

    private static <V> Map<ObjectId, V> withoutBuiltIns(Map<ObjectId, V> values) {
        Map<ObjectId, V> own = new HashMap<>(values);
        own.keySet().removeIf(id -> BuiltIns.isBuiltIn(id) || id.kind() == Kind.EXTENSION);
        return own;
    }

    /** The record as nested lists, without what only a catalog knows and without texts that the server respells. */
    private static Object comparable(Object value) {
        if (value instanceof Expression) {
            return "expression";
        } else if (value instanceof IndexKey key && key.expression().asColumn().isPresent()) {
            return List.of(key.expression(), components(key));
        } else if (value instanceof IndexKey.Choice choice) {
            return choice.explicit() ? choice : "default";
        } else if (value instanceof View view) {
            return List.of(view.name(), view.materialized(), view.storage(), view.populated());
        } else if (value instanceof List<?> list) {
            return list.stream().map(CatalogRoundTripTest::comparable).toList();
        }
        return value instanceof Record record ? components(record) : String.valueOf(value);
    }

    private static List<Object> components(Record record) {
        List<Object> components = new ArrayList<>();
        for (var component : record.getClass().getRecordComponents()) {
            try {
                components.add(comparable(component.getAccessor().invoke(record)));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        return components;
    }
}
