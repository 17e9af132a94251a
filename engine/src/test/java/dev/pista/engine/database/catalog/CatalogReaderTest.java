package dev.pista.engine.database.catalog;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CatalogReaderTest {
    private static final List<String> PUBLIC = List.of("public");

    private static Snapshot read(TestDatabase database, List<String> schemas) throws SQLException {
        try (Connection connection = database.connect()) {
            return CatalogReader.read(connection, schemas);
        }
    }

    private static Snapshot read(String sql) throws SQLException {
        try (TestDatabase database = TestPostgres.create(sql)) {
            return read(database, PUBLIC);
        }
    }

    private static Name name(String name) {
        return new Name("public", name);
    }

    private static List<String> needs(Snapshot snapshot, ObjectId id) {
        return snapshot.dependencies().needs(id).stream()
                .map(ObjectId::toString)
                .toList();
    }

    @Test
    void typesAreReadAsTheServerSpellsThem() throws SQLException {
        Schema schema = read("""
                CREATE TYPE "My.Type" AS ENUM ();
                CREATE TABLE t (a varchar(3)[], b timestamptz(2), c bpchar, d char, e "char", f interval day to second(1),
                    g numeric(5), h "My.Type"[], i "bit", j float8, k time)""").schema();

        assertThat(requireNonNull(schema.table(name("t"))).columns())
                .extracting(Column::type)
                .containsExactly(
                        new TypeRef(Name.bare("character varying"), "(3)", true),
                        new TypeRef(Name.bare("timestamp with time zone"), "(2)", false),
                        TypeRef.builtIn("character"),
                        new TypeRef(Name.bare("character"), "(1)", false),
                        TypeRef.builtIn("char"),
                        new TypeRef(Name.bare("interval"), " day to second(1)", false),
                        new TypeRef(Name.bare("numeric"), "(5,0)", false),
                        new TypeRef(name("My.Type"), "", true),
                        TypeRef.builtIn("bit"),
                        TypeRef.builtIn("double precision"),
                        TypeRef.builtIn("time without time zone"));
    }

    @Test
    void anOperatorClassIsExplicitExactlyWhereTheServerPrintsIt() throws SQLException {
        try (TestDatabase database = TestPostgres.create("""
                CREATE EXTENSION citext;
                CREATE DOMAIN code AS char(2);
                CREATE TYPE mood AS ENUM ();
                CREATE TABLE t (v varchar, c citext, d code, m mood, a int[], n int, r cidr);
                CREATE INDEX ON t (v); CREATE INDEX ON t (v varchar_ops); CREATE INDEX ON t (v bpchar_ops);
                CREATE INDEX ON t (c); CREATE INDEX ON t (c text_ops); CREATE INDEX ON t (d); CREATE INDEX ON t (m);
                CREATE INDEX ON t (a); CREATE INDEX ON t (n oid_ops); CREATE INDEX ON t (r); CREATE INDEX ON t (v COLLATE "C")""")) {
            assertThat(read(database, PUBLIC).schema().all(Index.class))
                    .extracting(Ddl::create)
                    .containsExactlyInAnyOrderElementsOf(
                            database.query("SELECT indexdef || ';' FROM pg_indexes WHERE tablename = 't'"));
        }
    }

    @Test
    void dependenciesAreBetweenTheIdsOfTheModel() throws SQLException {
        Snapshot snapshot = read("""
                CREATE EXTENSION citext;
                CREATE TYPE mood AS ENUM ('ok');
                CREATE TYPE pair AS (feeling mood);
                CREATE FUNCTION twice(int) RETURNS int IMMUTABLE RETURN $1 * 2;
                CREATE TABLE a (id serial PRIMARY KEY, moods mood[], email citext, n int, g int GENERATED ALWAYS AS (twice(n)) STORED);
                CREATE TABLE b (a int REFERENCES a, whole a);
                CREATE VIEW v AS SELECT n FROM a;
                CREATE VIEW w AS SELECT n FROM v""");

        assertThat(needs(snapshot, ObjectId.member(Kind.COLUMN, name("a"), "moods")))
                .containsExactly("type public.mood");
        assertThat(needs(snapshot, ObjectId.member(Kind.COLUMN, name("pair"), "feeling")))
                .containsExactly("type public.mood");
        assertThat(needs(snapshot, ObjectId.member(Kind.COLUMN, name("a"), "email")))
                .containsExactly("extension citext");
        assertThat(needs(snapshot, ObjectId.member(Kind.COLUMN, name("b"), "whole")))
                .containsExactly("table public.a");
        assertThat(needs(snapshot, ObjectId.member(Kind.DEFAULT, name("a"), "id")))
                .contains("sequence public.a_id_seq");
        assertThat(needs(snapshot, ObjectId.member(Kind.DEFAULT, name("a"), "g")))
                .contains("column public.a.n", "routine public.twice(integer)");
        assertThat(needs(snapshot, ObjectId.member(Kind.CONSTRAINT, name("b"), "b_a_fkey")))
                .containsExactlyInAnyOrder("column public.b.a", "column public.a.id", "constraint public.a.a_pkey");
        assertThat(needs(snapshot, ObjectId.of(Kind.VIEW, name("v"))))
                .containsExactlyInAnyOrder("schema public", "column public.a.n");
        assertThat(needs(snapshot, ObjectId.of(Kind.VIEW, name("w"))))
                .containsExactlyInAnyOrder("schema public", "column public.v.n", "view public.v");
        assertThat(needs(snapshot, ObjectId.of(Kind.SEQUENCE, name("a_id_seq"))))
                .containsExactly("schema public");
    }

    @Test
    void membersOfExtensionsAreLeftOut() throws SQLException {
        Snapshot snapshot = read(
                "CREATE EXTENSION citext; CREATE EXTENSION pg_buffercache; CREATE EXTENSION unaccent; CREATE EXTENSION dblink");

        assertThat(snapshot.schema().objects())
                .extracting(object -> object.id().kind())
                .containsOnly(Kind.SCHEMA, Kind.EXTENSION);
        assertThat(snapshot.unread()).isEmpty();
        assertThat(snapshot.schema().comments())
                .allSatisfy((id, comment) ->
                        assertThat(BuiltIns.comment(id, snapshot.server())).isEqualTo(comment));
        assertThat(snapshot.schema().grantsOn(BuiltIns.PUBLIC_SCHEMA))
                .isEqualTo(BuiltIns.grants(BuiltIns.PUBLIC_SCHEMA, TestPostgres.majorVersion()));
    }

    /** Nothing analyzes the tests' catalogs, as after a restore. A query that joins them badly reads millions of pages. */
    @Test
    void extensionsThatThePlannerDoesNotKnowOfYetCostFewPageReads() throws SQLException {
        try (TestDatabase database = TestPostgres.create(
                "CREATE EXTENSION btree_gist; CREATE EXTENSION btree_gin; CREATE EXTENSION pg_stat_statements")) {
            CatalogReader.read(database.session("SET pg_stat_statements.track = 'top'"), PUBLIC);

            String pages = database.query("""
                    SELECT sum(shared_blks_hit + shared_blks_read) FROM pg_stat_statements
                    WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())""").get(0);
            assertThat(Long.parseLong(pages)).isBetween(1_000L, 50_000L);
        }
    }

    @Test
    void otherSchemasAreReadOnlyWhereTheyAreTied() throws SQLException {
        try (TestDatabase database = TestPostgres.create("""
                CREATE SCHEMA app; CREATE SCHEMA shared; CREATE SCHEMA reports; CREATE SCHEMA board; CREATE SCHEMA neighbour;
                CREATE TYPE shared.mood AS ENUM ();
                CREATE TABLE app.t (m shared.mood);
                CREATE VIEW reports.v AS SELECT * FROM app.t;
                CREATE VIEW board.v AS SELECT * FROM reports.v;
                CREATE TABLE neighbour.t (m shared.mood)""");
                Connection connection = database.connect()) {
            Snapshot snapshot = CatalogReader.read(connection, List.of("app"));
            Surroundings surroundings = new DatabaseSurroundings(new ServerFacts(connection), snapshot);
            Name untied = new Name("neighbour", "t");

            assertThat(requireNonNull(snapshot.server()).unreadSchemas())
                    .containsExactlyInAnyOrder("neighbour", "public");
            assertThat(snapshot.schema().view(new Name("board", "v"))).isNotNull();
            assertThat(snapshot.schema().table(untied)).isNull();
            assertThat(surroundings.has(Kind.TABLE, untied)).isTrue();
            assertThat(surroundings.has(Kind.TYPE, new Name("pg_catalog", "int4")))
                    .isTrue();
            assertThat(surroundings.has(Kind.ROUTINE, new Name("app", "now"))).isFalse();
            assertThat(surroundings.schema("neighbour").table(untied)).isNotNull();
        }
    }

    @Test
    void sizesAreThoseOfTheLastAnalyze() throws SQLException {
        try (TestDatabase database = TestPostgres.create("""
                CREATE TABLE filled WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 1000) AS n;
                CREATE TABLE fresh (n int);
                ANALYZE filled""")) {
            Map<Name, TableSize> sizes = read(database, PUBLIC).sizes();

            assertThat(sizes).containsOnlyKeys(name("filled"));
            TableSize size = requireNonNull(sizes.get(name("filled")));
            assertThat(size.rows()).isEqualTo(1000);
            assertThat(database.query("SELECT pg_relation_size('filled')"))
                    .containsExactly(String.valueOf(size.bytes()));
        }
    }

    @Test
    void whatTheModelCannotHoldIsWarnedOf() throws SQLException {
        Snapshot snapshot = read("""
                CREATE TYPE shell;
                CREATE CONVERSION latin FOR 'LATIN1' TO 'UTF8' FROM iso8859_1_to_utf8;
                CREATE TABLE t (n int);
                CREATE MATERIALIZED VIEW m AS SELECT n FROM t;
                REVOKE DELETE ON m FROM CURRENT_USER;
                GRANT SELECT ON t TO pg_monitor WITH GRANT OPTION;
                SET ROLE pg_monitor;
                GRANT SELECT ON t TO pg_signal_backend;
                RESET ROLE""");

        assertThat(snapshot.unread())
                .extracting(Unread::message)
                .containsExactlyInAnyOrder(
                        "conversion public.latin is not supported: it is neither compared nor dumped",
                        "a privilege withheld from the owner of materialized view public.m is not supported: it is neither compared nor dumped",
                        "the grantor of a privilege of table public.t is not supported: it is neither compared nor dumped",
                        "type public.shell is not supported: it is neither compared nor dumped");
    }

    @Test
    void aRoleWithoutPrivilegesAndWithOddSettingsReadsTheSame() throws SQLException {
        try (TestDatabase database = TestPostgres.create("""
                CREATE SCHEMA private;
                CREATE TABLE private.t (n int CHECK (n > 0), pause interval DEFAULT '1 day', raw bytea DEFAULT 'a\\\\b');
                CREATE VIEW private.v AS SELECT n FROM private.t;
                CREATE STATISTICS private.s ON n, pause FROM private.t""");
                Connection connection = database.session("""
                        SET ROLE pg_signal_backend; SET quote_all_identifiers = on; SET IntervalStyle = iso_8601;
                        SET bytea_output = escape; SET search_path = private; SET default_transaction_read_only = on""")) {
            List<String> schemas = List.of("private");

            assertThat(CatalogReader.read(connection, schemas).schema().objects())
                    .containsExactlyElementsOf(read(database, schemas).schema().objects());
            try (Statement statement = connection.createStatement();
                    ResultSet path = statement.executeQuery("SHOW search_path")) {
                assertThat(path.next()).isTrue();
                assertThat(path.getString(1)).contains("private");
            }
        }
    }

    @Test
    void aFunctionOnTheSearchPathDoesNotReplaceABuiltInOne() throws SQLException {
        try (TestDatabase database = TestPostgres.create(
                        "CREATE FUNCTION unnest(oid[]) RETURNS SETOF oid LANGUAGE sql AS 'SELECT 0::oid WHERE false'");
                Connection connection = database.connect()) {
            assertThat(CatalogReader.read(connection, PUBLIC, new TextStyle(PUBLIC, true))
                            .schema()
                            .all(Routine.class))
                    .extracting(routine -> routine.id().label())
                    .containsExactly("public.unnest(oid[])");
        }
    }

    @Test
    void theServerSaysWhatAnExtensionRequiresAndHowTypesConvert() throws SQLException {
        try (TestDatabase database = TestPostgres.create("");
                Connection connection = database.connect()) {
            ServerFacts facts = new ServerFacts(connection);
            TypeFacts types = facts.types();
            TypeRef integer = TypeRef.builtIn("integer");
            TypeRef integers = new TypeRef(integer.name(), "", true);

            assertThat(facts.requiredExtensions("earthdistance")).containsExactly("cube");
            assertThat(types.cast(TypeRef.builtIn("bigint"), integer)).isEqualTo(TypeFacts.Cast.ASSIGNMENT);
            assertThat(types.cast(integers, TypeRef.TEXT)).isEqualTo(TypeFacts.Cast.ASSIGNMENT);
            assertThat(types.cast(new TypeRef(TypeRef.TEXT.name(), "", true), integers))
                    .isEqualTo(TypeFacts.Cast.EXPLICIT);
            assertThat(types.cast(integer, TypeRef.builtIn("uuid"))).isEqualTo(TypeFacts.Cast.NONE);
            assertThat(List.of(types.storage(integer), types.storage(integers))).containsExactly("PLAIN", "EXTENDED");
        }
    }

    @Test
    void oneQuestionAboutTypesAnswersAllOthers() throws SQLException {
        try (TestDatabase database = TestPostgres.create("""
                CREATE DOMAIN codes AS varchar(5)[] COLLATE "C" NOT NULL CHECK (cardinality(VALUE) > 0);
                CREATE TYPE pair AS (one int, other codes);""")) {
            Name codes = new Name("public", "codes");
            Name varchar = Name.bare("character varying");
            TypeFacts types;
            try (Connection connection = database.connect()) {
                types = new ServerFacts(connection).types();
                assertThat(types.defaultTablespace()).isEqualTo("pg_default");
            }

            assertThat(types.describe(codes))
                    .extracting(TypeFacts.Described::domain)
                    .isEqualTo(new Domain(codes, new TypeRef(varchar, "(5)", true), Name.bare("C"), null, true));
            assertThat(types.attributes(new Name("public", "pair")))
                    .extracting(Attribute::name)
                    .containsExactly("one", "other");
            assertThat(types.isBinaryCoercible(varchar, TypeRef.TEXT.name())).isTrue();
            assertThat(types.indexedAs(varchar, "btree")).isEqualTo(TypeRef.TEXT.name());
            assertThat(types.builtIn("int4")).isEqualTo(Name.bare("integer"));
        }
    }
}
