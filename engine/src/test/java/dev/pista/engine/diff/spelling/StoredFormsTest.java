package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredFormsTest {
    private static final Name T = new Name("public", "t");

    private TestDatabase database;

    @BeforeEach
    void createDatabase() throws IOException {
        database = TestPostgres.create(StoredForms.resource("schema.sql"));
    }

    @AfterEach
    void dropDatabase() {
        database.close();
    }

    @Test
    void expressionsOverARow() throws Exception {
        StoredForms forms = new StoredForms(
                database,
                StoredForms.resource("filters.txt").lines().toList(),
                "CREATE POLICY p%d ON t USING (%s)",
                "SELECT qual FROM pg_policies WHERE policyname = 'p%d'",
                (schema, number, declared) -> new Question.RowExpression(
                        requireNonNull(member(schema, Kind.POLICY, "p" + number, Policy.class)
                                .using()),
                        new Expression(declared),
                        T,
                        null,
                        StoredForms.PATH));
        assertThat(forms.mistakes()).isEmpty();
    }

    @Test
    void viewsAndWhetherTheyKeepTheirColumns() throws Exception {
        List<String> queries = StoredForms.resource("queries.txt").lines().toList();
        StoredForms forms = new StoredForms(
                database,
                queries,
                "CREATE VIEW v%d AS %s",
                "SELECT pg_get_viewdef('v%d')",
                (schema, number, declared) -> {
                    View view = view(schema, number);
                    return new Question.ViewQuery(
                            view,
                            new View(
                                    view.name(),
                                    false,
                                    List.of(),
                                    new Expression(declared),
                                    List.of(),
                                    Storage.DEFAULT,
                                    true,
                                    Map.of()),
                            StoredForms.PATH);
                });
        assertThat(forms.mistakes(pair -> {
                    List<Attribute> before = view(forms.schema(), pair.stored()).columns();
                    List<Attribute> after = view(forms.schema(), pair.written()).columns();
                    return after.size() < before.size()
                            || !after.subList(0, before.size()).equals(before);
                }))
                .isEmpty();
    }

    @Test
    void actionsOfRules() throws Exception {
        StoredForms forms = new StoredForms(
                database,
                StoredForms.resource("statements.txt")
                        .replace("@", "NEW.")
                        .lines()
                        .toList(),
                "CREATE RULE r%d AS ON UPDATE TO t DO ALSO %s",
                "SELECT substring(definition FROM ' DO .*') FROM pg_rules WHERE rulename = 'r%d'",
                (schema, number, declared) -> new Question.RuleAction(
                        member(schema, Kind.RULE, "r" + number, Rule.class)
                                .actions()
                                .get(0),
                        new Expression(declared),
                        T,
                        StoredForms.PATH));
        assertThat(forms.mistakes()).isEmpty();
    }

    @Test
    void bodiesOfRoutines() throws Exception {
        Stream<String> statements = StoredForms.resource("statements.txt")
                .replace("@", "")
                .lines()
                .filter(statement -> !statement.startsWith("NOTIFY"))
                .map(statement -> "BEGIN ATOMIC " + statement + "; SELECT 1; END");
        Stream<String> merges = Stream.of("x = a", "x = b", "y = a")
                .filter(assignment -> TestPostgres.majorVersion() >= 15)
                .map(
                        ("BEGIN ATOMIC MERGE INTO o USING ov ON ov.id = o.id WHEN MATCHED AND label = 'x' THEN UPDATE SET %s"
                                        + " WHEN NOT MATCHED THEN INSERT (id, label) VALUES (ov.id, 'new'); SELECT 1; END")
                                ::formatted);
        StoredForms forms = new StoredForms(
                database,
                Stream.of(StoredForms.resource("bodies.txt").lines(), statements, merges)
                        .flatMap(lines -> lines)
                        .toList(),
                "CREATE FUNCTION f%d(a integer, b integer, s text) RETURNS integer %s",
                "SELECT replace(pg_get_function_sqlbody('f%1$d'::regproc), 'f%1$d.', '')",
                (schema, number, declared) -> {
                    Routine old = schema.all(Routine.class).stream()
                            .filter(routine -> routine.name().name().equals("f" + number))
                            .findFirst()
                            .orElseThrow();
                    Routine.Body body = new Routine.Standard(new Expression(declared));
                    return new Question.RoutineBody(
                            old,
                            new Routine(
                                    old.name(),
                                    old.parameters(),
                                    old.returns(),
                                    false,
                                    "sql",
                                    body,
                                    old.traits(),
                                    List.of()),
                            StoredForms.PATH);
                });
        assertThat(forms.mistakes()).isEmpty();
    }

    @Test
    void conditionsOfTriggers() throws Exception {
        StoredForms forms = new StoredForms(
                database,
                List.of(
                        "OLD IS DISTINCT FROM NEW",
                        "old.* IS DISTINCT FROM new.*",
                        "NEW IS DISTINCT FROM OLD",
                        "NEW.m = 'low'",
                        "OLD.m = 'low'",
                        "NEW.v != OLD.v",
                        "NEW.big IN (1, 2)",
                        "(NEW.a, NEW.v) IS DISTINCT FROM (OLD.a, OLD.v)",
                        "pg_trigger_depth() < 1"),
                "CREATE TRIGGER g%d AFTER UPDATE ON t FOR EACH ROW WHEN (%s) EXECUTE FUNCTION noop()",
                "SELECT substring(pg_get_triggerdef(oid) FROM 'WHEN.*') FROM pg_trigger WHERE tgname = 'g%d'",
                (schema, number, declared) -> new Question.Condition(
                        requireNonNull(member(schema, Kind.TRIGGER, "g" + number, Trigger.class)
                                .condition()),
                        new Expression(declared),
                        T,
                        StoredForms.PATH));
        assertThat(forms.mistakes()).isEmpty();
    }

    @Test
    void checksOfDomains() throws Exception {
        StoredForms forms = new StoredForms(
                database,
                List.of(
                        "VALUE IN ('a', 'b')",
                        "value IN ('a', 'c')",
                        "VALUE SIMILAR TO 'a%'",
                        "length(trim(VALUE)) BETWEEN 1 AND 3"),
                "CREATE DOMAIN d%d AS varchar(5) CONSTRAINT c CHECK (%s)",
                "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE contypid = 'd%d'::regtype",
                (schema, number, declared) -> new Question.DomainCheck(
                        ((DomainConstraint) requireNonNull(schema.get(
                                        ObjectId.member(Kind.DOMAIN_CONSTRAINT, T.sibling("d" + number), "c"))))
                                .check(),
                        new Expression(declared),
                        new TypeRef(Name.bare("character varying"), "(5)", false),
                        StoredForms.PATH));
        assertThat(forms.mistakes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            varchar(3); 'abcd' | 'abce' | 'ABCD' | $$abcd$$ | 'a' || 'b' | 'ab'
            numeric(6,2); 1 | 1.0 | 1.00 | .5 | 0.5 | -1.5 | 1.5::integer | 2 | 1 + 1
            integer; -1 | '-1' | CAST('8' AS int) | 8 | nextval('counter') | nextval('other.counter')
            interval; '90 minutes' | '01:30' | interval '2 weeks' | '14 days' | interval '3' day
            interval year; '1' | '2'
            timestamptz; now() | NOW() | current_timestamp | '2021-03-04T05:06:07+02' | '2021-03-04 03:06:07Z' | 'infinity'
            jsonb; '{"a":1, "b":2}' | '{"b":2,"a":1}' | '{}' | jsonb_build_object('a', 1)
            mood[]; '{low}' | '{ low }' | '{mid}' | ARRAY['low']::mood[] | ARRAY[]::mood[]
            boolean; true | 'yes' | FALSE | 'f'
            positive; 1 | '1' | 2
            bit(4); B'1010' | X'A' | B'1011'
            """)
    void defaults(String type, String values) throws Exception {
        StoredForms forms = new StoredForms(
                database,
                List.of(values.split(" \\| ", -1)),
                "CREATE TABLE d%d (c " + type + " DEFAULT %s)",
                "SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = 'd%d'::regclass",
                (schema, number, declared) -> {
                    Column column = requireNonNull(schema.table(T.sibling("d" + number)))
                            .columns()
                            .get(0);
                    return new Question.Value(
                            column.defaultValue(), new Expression(declared), column.type(), StoredForms.PATH);
                });
        assertThat(forms.mistakes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            RANGE (ts); FROM ('2020-1-1') TO ('2021-1-1') | FROM (date '2020-01-01') TO ('2021-01-01 00:00') | FROM (MINVALUE) TO ('2021-1-1') | FROM (make_date(2020, 1, 1)) TO (maxvalue)
            RANGE (big, n); FROM (-1, 1) TO (5, MAXVALUE) | FROM ('-1', 1.0) TO (2 + 3, MAXVALUE) | FROM (1, -1) TO (5, MAXVALUE)
            RANGE ((d + 1)); FROM ('2020-1-1') TO ('2021-1-1') | FROM ('2020-01-01') TO ('2021-01-02')
            LIST (v); IN ('a', NULL) | IN ('a', NULL, 'a') | IN ('A', NULL) | IN ('a', 'NULL')
            LIST (ok); IN (true) | IN ('t') | IN (false)
            HASH (a); WITH (MODULUS 4, REMAINDER 1) | WITH (remainder 1, modulus 4) | WITH (MODULUS 4, REMAINDER 2)
            """)
    void boundsOfPartitions(String key, String bounds) throws Exception {
        StoredForms forms = new StoredForms(
                database,
                Stream.of(bounds.split(" \\| ", -1)).map("FOR VALUES "::concat).toList(),
                "CREATE TABLE whole%1$d (LIKE t) PARTITION BY " + key
                        + "; CREATE TABLE part%1$d PARTITION OF whole%1$d %2$s",
                "SELECT pg_get_expr(relpartbound, oid) FROM pg_class WHERE relname = 'part%d'",
                (schema, number, declared) -> {
                    Table.Partition place = requireNonNull(requireNonNull(schema.table(T.sibling("part" + number)))
                            .partition());
                    return new Question.PartitionBound(
                            place.bound(), new Expression(declared), place.parent(), StoredForms.PATH);
                });
        assertThat(forms.mistakes()).isEmpty();
    }

    private static View view(Schema schema, int number) {
        return requireNonNull(schema.view(T.sibling("v" + number)));
    }

    private static <M> M member(Schema schema, Kind kind, String name, Class<M> type) {
        return type.cast(requireNonNull(schema.get(ObjectId.member(kind, T, name))));
    }
}
