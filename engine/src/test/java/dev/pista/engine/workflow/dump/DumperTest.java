package dev.pista.engine.workflow.dump;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.plan.Census;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.dump.DumpOptions.Switch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DumperTest {
    private static final Scope PUBLIC = Scope.of(List.of("public"), Set.of());

    private static Dump dump(String sql, Scope scope, Switch... switches) throws SQLException {
        return dump(sql, new DumpOptions(scope, List.of("public"), SchemaMap.NONE, Set.of(switches)));
    }

    private static Dump dump(String sql, DumpOptions options) throws SQLException {
        try (TestDatabase database = TestPostgres.create(sql);
                Connection connection = database.connect()) {
            return Dumper.dump(connection, options);
        }
    }

    @Test
    void layout() throws SQLException {
        Dump dump = dump("""
                CREATE TYPE state AS ENUM ('new');
                CREATE TABLE users (id serial PRIMARY KEY);
                CREATE TABLE posts (
                    id bigint GENERATED ALWAYS AS IDENTITY CHECK (id > 0) PRIMARY KEY,
                    author int REFERENCES users, title text COLLATE "C" UNIQUE, state state NOT NULL DEFAULT 'new');
                CREATE INDEX ON posts (state) WHERE id > 1;
                ALTER TABLE posts ENABLE ROW LEVEL SECURITY;
                CREATE POLICY p ON posts FOR SELECT USING (id > 0);
                COMMENT ON TABLE posts IS 'text';
                COMMENT ON INDEX posts_state_idx IS 'recent'""", PUBLIC);

        assertThat(dump.text()).isEqualTo("""
                -- public.state
                CREATE TYPE public.state AS ENUM (
                    'new'
                );

                -- public.posts
                CREATE TABLE public.posts (
                    id bigint GENERATED ALWAYS AS IDENTITY,
                    author integer,
                    title text COLLATE pg_catalog."C",
                    state state DEFAULT 'new'::state NOT NULL,
                    CONSTRAINT posts_pkey PRIMARY KEY (id),
                    CONSTRAINT posts_title_key UNIQUE (title),
                    CONSTRAINT posts_id_check CHECK (id > 0)
                );
                CREATE INDEX posts_state_idx ON public.posts USING btree (state) WHERE (id > 1);
                COMMENT ON INDEX public.posts_state_idx IS 'recent';

                ALTER TABLE ONLY public.posts ADD CONSTRAINT posts_author_fkey FOREIGN KEY (author) REFERENCES users(id);

                ALTER TABLE public.posts ENABLE ROW LEVEL SECURITY;
                CREATE POLICY p ON public.posts FOR SELECT USING ((id > 0));
                COMMENT ON TABLE public.posts IS 'text';

                -- public.users
                CREATE TABLE public.users (
                    id serial NOT NULL,
                    CONSTRAINT users_pkey PRIMARY KEY (id)
                );
                """);
        assertThat(dump.census()).isEqualTo(new Census(2, 0, 1, 0, 0, 0, null));
        assertThat(dump.warnings()).isEmpty();
    }

    @Test
    void saysWhatItLeavesOut() throws SQLException {
        Dump dump = dump("""
                CREATE EXTENSION citext;
                CREATE FUNCTION f() RETURNS int RETURN 1;
                CREATE TABLE t (n int) WITH (fillfactor = 50);
                CREATE RULE r AS ON DELETE TO t DO INSTEAD NOTHING;
                GRANT SELECT, INSERT ON t TO PUBLIC""", Scope.of(List.of("public", "typo"), Set.of()));

        assertThat(dump.text()).isEqualTo("-- public.t\nCREATE TABLE public.t (\n    n integer\n);\n");
        assertThat(dump.warnings())
                .extracting(Diagnostic::message)
                .containsExactly(
                        "the database has no schema typo",
                        "the dump leaves out 1 extension, 1 rule (see --manage-all)",
                        "the dump leaves out 2 grants (see --manage-grants)",
                        "the dump leaves out 1 routine (see --manage-routine)",
                        "the dump leaves out 1 storage parameter (see --manage-storage-param)");
    }

    @Test
    void aPublicSchemaThatWasMadeAgainHasLostItsGrants() throws SQLException {
        Scope grants = Scope.of(List.of("public"), Set.of(Scope.Managed.GRANTS));

        assertThat(dump("DROP SCHEMA public; CREATE SCHEMA public", grants).text())
                .containsPattern("REVOKE .* ON SCHEMA public FROM PUBLIC;");
    }

    @Test
    void schemasCanBeOmittedOrMapped() throws SQLException {
        String sql =
                "CREATE SCHEMA app; CREATE TYPE app.mood AS ENUM (); CREATE TABLE app.t (id serial, m app.mood); CREATE VIEW app.v AS SELECT 1 FROM app.t";
        Scope app = Scope.of(List.of("app"), EnumSet.allOf(Scope.Managed.class));

        assertThat(dump(sql, app, Switch.OMIT_SCHEMA, Switch.SORT_BY_DEPS).text())
                .contains("CREATE TABLE t (", "id serial", "m mood", "FROM t;")
                .doesNotContain("app");
        assertThat(dump(sql, new DumpOptions(app, List.of("public"), new SchemaMap(Map.of("app", "shop")), Set.of()))
                        .text())
                .contains("CREATE SCHEMA shop;", "id serial", "m shop.mood", "FROM shop.t;")
                .doesNotContain("app");
        assertThatThrownBy(() -> dump(sql, Scope.of(List.of("app", "public"), Set.of()), Switch.OMIT_SCHEMA))
                .hasMessage("--omit-schema cannot be used with multiple schemas");
    }

    @Test
    void theSearchPathIsStatedWhereABareNameWouldBeMisread() throws SQLException {
        String sql =
                "CREATE SCHEMA app; CREATE TABLE users (id int PRIMARY KEY); CREATE TABLE app.%s (id int REFERENCES public.users)";
        Scope both = Scope.of(List.of("app", "public"), Set.of());

        assertThat(dump(sql.formatted("users"), both).text())
                .startsWith("SET search_path TO public;\n")
                .contains("REFERENCES users(id)");
        assertThat(dump(sql.formatted("staff"), both).text()).startsWith("-- app.staff\n");
        assertThat(dump(sql.formatted("users"), new DumpOptions(both, List.of(), SchemaMap.NONE, Set.of()))
                        .text())
                .startsWith("-- app.users\n")
                .contains("REFERENCES public.users(id)");
    }

    @Test
    void onlyOrdinaryCopiesOfIndexesAreOmitted() throws SQLException {
        String sql = """
                CREATE TABLE p (a int, b int, c int) PARTITION BY LIST (a);
                CREATE TABLE q PARTITION OF p DEFAULT;
                CREATE INDEX ON p (a); CREATE INDEX ON p (b); CREATE INDEX ON p (c);
                ALTER INDEX q_b_idx RENAME TO special;
                COMMENT ON INDEX q_c_idx IS 'noted'""";

        assertThat(dump(sql, PUBLIC).text()).contains("INDEX q_a_idx").doesNotContain("ONLY");
        assertThat(dump(sql, PUBLIC, Switch.OMIT_PARTITION_CHILD_INDEX).text())
                .doesNotContain("q_a_idx")
                .contains("CREATE INDEX special", "CREATE INDEX q_c_idx");
    }

    @Test
    void explainAddsSizes() throws SQLException {
        assertThat(dump("""
                CREATE TABLE fresh (n int);
                CREATE TABLE p (n int) PARTITION BY LIST (n);
                CREATE TABLE p1 PARTITION OF p FOR VALUES IN (1);
                CREATE TABLE p2 PARTITION OF p DEFAULT;
                INSERT INTO p VALUES (1), (2), (3);
                CREATE INDEX i ON p (n);
                ANALYZE p""", PUBLIC, Switch.EXPLAIN).text())
                .contains(
                        "-- public.fresh (not analyzed)\n", "-- public.p (~3 rows, 16 kB", "-- 32 kB\nCREATE INDEX i ");
    }

    @Test
    void fileNamesAreSafeAndDistinct() throws SQLException {
        Dump dump = dump("""
                CREATE TABLE "../up" (); CREATE TABLE "A b" (); CREATE TABLE a_b (); CREATE TABLE a_b_2 ();
                CREATE TABLE U&"line\\000Abreak" (); CREATE TABLE con (n int); CREATE SEQUENCE s OWNED BY con.n""", PUBLIC);

        assertThat(dump.files())
                .extracting(SourceFile::name)
                .containsExactly(
                        "public.s.sql",
                        "public...%2Fup.sql",
                        "public.A_b.sql",
                        "public.a_b_2.sql",
                        "public.a_b_2_2.sql",
                        "public.con.sql",
                        "public.line%0Abreak.sql");
        assertThat(dump.files().get(0).text()).endsWith("\nALTER SEQUENCE public.s OWNED BY public.con.n;\n");
        assertThat(dump.tidyFiles())
                .extracting(SourceFile::name)
                .contains("sequences/s.sql", "tables/%2E.%2Fup.sql", "tables/%63on.sql");
        assertThat(dump.text()).contains("-- public.\"line\\nbreak\"\n");
    }

    @Test
    void oneObjectCanBePrintedAlone() throws SQLException {
        try (TestDatabase database =
                TestPostgres.create("CREATE TABLE t (n int); CREATE INDEX i ON t (n); COMMENT ON INDEX i IS 'why'")) {
            ObjectDdl ddl = new ObjectDdl(Samples.read(database).schema(), PUBLIC);
            String index = "CREATE INDEX i ON public.t USING btree (n);\nCOMMENT ON INDEX public.i IS 'why';";

            assertThat(ddl.of(ObjectId.of(Kind.INDEX, new Name("public", "i")))).isEqualTo(index);
            assertThat(ddl.of(ObjectId.of(Kind.TABLE, new Name("public", "t"))))
                    .isEqualTo("CREATE TABLE public.t (\n    n integer\n);\n" + index);
            assertThat(ddl.of(ObjectId.of(Kind.VIEW, new Name("public", "t")))).isEmpty();
        }
    }
}
