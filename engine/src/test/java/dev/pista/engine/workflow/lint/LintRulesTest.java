package dev.pista.engine.workflow.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.workflow.project.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LintRulesTest {
    private static final String USERS =
            "CREATE TABLE users (id bigint PRIMARY KEY, org bigint NOT NULL, email text, UNIQUE (org, id));\n";

    static List<Finding> findings(String schema, String... rules) {
        ParsedFiles parsed = Plans.parse(schema);
        assertThat(parsed.declarations().errors()).isEmpty();
        RuleSwitches switches = new RuleSwitches(List.of(rules), rules.length == 0 ? List.of() : List.of("all"));
        return new BuiltInLinter(switches)
                .lint(parsed.declarations(), parsed.files())
                .findings();
    }

    @Test
    void postgresAcceptsEveryExample() {
        try (TestDatabase database = TestPostgres.create("")) {
            for (LintRule rule : LintRule.values()) {
                database.execute("BEGIN; " + rule.example() + " ROLLBACK");
            }
            assertThat(database.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void anExampleBreaksItsRuleAndNoOtherDefaultOne(LintRule rule) {
        assertThat(findings(rule.example(), rule.label()))
                .extracting(Finding::rule)
                .containsExactly(rule.label());
        assertThat(findings(rule.example()))
                .extracting(Finding::rule)
                .isEqualTo(rule.isOnByDefault() ? List.of(rule.label()) : List.of());
    }

    @ParameterizedTest
    @EnumSource
    void aDirectiveSilencesEachRule(LintRule rule) {
        Fix ignore = findings(rule.example(), rule.label()).get(0).ignoring();
        String silenced = FixesTest.applied(ignore, rule.example());
        assertThat(Plans.parse(silenced).diagnostics())
                .noneMatch(warning -> warning.message().contains("lint-ignore"));
        assertThat(findings(silenced, rule.label())).isEmpty();
    }

    @Test
    void theManualListsEveryRule() throws IOException {
        assertThat(Files.readString(Path.of(Files.exists(Path.of("docs")) ? "docs/lint.md" : "../docs/lint.md")))
                .contains(BuiltInRule.labels().stream()
                        .map(label -> "| `" + label + "` |")
                        .toList());
    }

    /** After the bar is what the default rules find, with the name of each object. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CREATE TABLE t (a int, b int) PARTITION BY LIST (a); CREATE TABLE p PARTITION OF t (PRIMARY KEY (b)) DEFAULT |
            CREATE TABLE t (a int) PARTITION BY LIST (a); CREATE TABLE p PARTITION OF t DEFAULT | require-primary-key t
            CREATE TABLE t (a int, CHECK (false) NO INHERIT); CREATE TABLE c () INHERITS (t) | require-primary-key c
            CREATE TABLE t (a int NOT NULL UNIQUE); ALTER TABLE t REPLICA IDENTITY USING INDEX t_a_key |
            CREATE TABLE t (a int); DO $$BEGIN ALTER TABLE t ADD PRIMARY KEY (a); END$$ |
            CREATE TABLE t (a int); DO $$BEGIN ALTER TABLE t2 ADD PRIMARY KEY (a); END$$ | require-primary-key t
            CREATE TABLE t (LIKE elsewhere INCLUDING ALL, u bigint REFERENCES users) |
            CREATE TABLE t (LIKE public.users) | require-primary-key t
            CREATE FOREIGN TABLE t (a money) SERVER s |
            CREATE TABLE t (u bigint, o bigint, PRIMARY KEY (u, o), FOREIGN KEY (o, u) REFERENCES users (org, id)) |
            CREATE TABLE t (u bigint PRIMARY KEY, o bigint, FOREIGN KEY (o, u) REFERENCES users (org, id)) |
            CREATE TABLE t (a int, u bigint REFERENCES users, PRIMARY KEY (a, u)) | fk-needs-index t_u_fkey
            CREATE TABLE t (a int PRIMARY KEY, u bigint REFERENCES users); CREATE INDEX ON t (u) WHERE u IS NOT NULL |
            CREATE TABLE t (a int PRIMARY KEY, u bigint REFERENCES users); CREATE INDEX ON t USING hash (u) |
            CREATE TABLE t (a int PRIMARY KEY, u bigint REFERENCES users); CREATE INDEX ON t (u) WHERE a > 0 | fk-needs-index t_u_fkey
            CREATE TABLE t (a int PRIMARY KEY, u bigint REFERENCES users); CREATE INDEX ON t ((u + 0)) INCLUDE (u) | fk-needs-index t_u_fkey
            CREATE TABLE t (a int PRIMARY KEY, u bigint REFERENCES users); CREATE INDEX ON t USING brin (u) | fk-needs-index t_u_fkey
            CREATE TABLE t (a int PRIMARY KEY, u bigint REFERENCES users) PARTITION BY LIST (a); CREATE TABLE p PARTITION OF t DEFAULT; CREATE INDEX ON p (u) |
            CREATE TABLE t (u bigint PRIMARY KEY) PARTITION BY LIST (u); CREATE TABLE p PARTITION OF t (FOREIGN KEY (u) REFERENCES users) DEFAULT |
            CREATE DOMAIN ref AS int8; CREATE TABLE t (u ref PRIMARY KEY REFERENCES users) |
            CREATE TABLE t (c varchar(9) PRIMARY KEY, d text UNIQUE REFERENCES t) |
            CREATE TABLE t (c varchar(9) PRIMARY KEY, d varchar(8) UNIQUE REFERENCES t) | fk-same-type t_d_fkey
            CREATE TABLE t (c int PRIMARY KEY, d bigint UNIQUE REFERENCES t) | fk-same-type t_d_fkey
            CREATE TABLE t (u int PRIMARY KEY REFERENCES elsewhere.users (id)) |
            CREATE TABLE t (o bigint NOT NULL PRIMARY KEY, u bigint, FOREIGN KEY (o, u) REFERENCES users (org, id) ON DELETE SET NULL (u)) |
            CREATE INDEX a ON users (lower(email)); CREATE INDEX b ON users ((LOWER( "email" ))) | duplicate-index b
            CREATE INDEX a ON users (email); CREATE UNIQUE INDEX b ON users (email) | duplicate-index a
            CREATE INDEX a ON users (email); CREATE INDEX b ON users (email text_pattern_ops); CREATE INDEX c ON users USING hash (email) |
            CREATE INDEX a ON users (email); CREATE INDEX b ON users (email COLLATE "C"); CREATE INDEX c ON users (email) WHERE org = 1 |
            CREATE INDEX a ON users (org) WHERE email = 'a'; CREATE INDEX b ON users (org) WHERE email = 'A' |
            CREATE UNIQUE INDEX a ON users (email); CREATE UNIQUE INDEX b ON users (email) NULLS NOT DISTINCT |
            CREATE UNIQUE INDEX a ON users (org) |
            CREATE INDEX a ON users (org) INCLUDE (email) |
            CREATE INDEX a ON users (org) INCLUDE (id) | redundant-index a
            CREATE MATERIALIZED VIEW m AS SELECT 1 AS x, 2 AS y; CREATE INDEX a ON m (x); CREATE INDEX b ON m (x, y) | redundant-index a
            CREATE POLICY p ON users USING (true); ALTER TABLE users ENABLE ROW LEVEL SECURITY; CREATE VIEW v WITH (security_invoker) AS TABLE users |
            ALTER TABLE users ENABLE ROW LEVEL SECURITY; CREATE VIEW v AS WITH users AS (SELECT 1) SELECT * FROM users |
            CREATE FUNCTION f() RETURNS int SECURITY DEFINER SET search_path = '' LANGUAGE sql AS 'SELECT 1' |
            CREATE FUNCTION f() RETURNS int SECURITY DEFINER LANGUAGE sql AS 'SELECT 1'; ALTER FUNCTION f SET search_path = pg_temp |
            CREATE FUNCTION f() RETURNS int SECURITY DEFINER SET search_path FROM CURRENT LANGUAGE sql AS 'SELECT 1' |
            CREATE FUNCTION f() RETURNS int SECURITY DEFINER RETURN 1 |
            CREATE PROCEDURE f() SECURITY DEFINER SET work_mem = '1MB' LANGUAGE sql AS 'SELECT 1' | definer-needs-search-path f
            CREATE FUNCTION f() RETURNS bigint IMMUTABLE LANGUAGE sql AS 'SELECT count(*) FROM users' | false-immutable f
            CREATE FUNCTION f() RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'DECLARE u users%ROWTYPE; BEGIN RETURN 1; END' |
            CREATE FUNCTION f(OUT n int) STABLE LANGUAGE plpgsql AS 'BEGIN SELECT 1 INTO n; END' |
            CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE EXCEPTION ''no''; END' |
            CREATE INDEX a ON users (org) WHERE email = NULL | comparison-with-null a
            CREATE VIEW v AS SELECT coalesce(email, NULL) IS NULL AS x FROM users WHERE org IN (1, NULL) |
            CREATE VIEW v AS SELECT id FROM users WHERE org NOT IN (1, NULL) | comparison-with-null v
            CREATE TABLE t (d date PRIMARY KEY DEFAULT ('now'::text)::date CHECK (d <= current_date), s text DEFAULT 'now') |
            CREATE TABLE t (d date PRIMARY KEY DEFAULT 'today'::date + 1) | frozen-default d
            CREATE TABLE t (a_name_of_exactly_sixty_three_bytes_is_kept_as_it_is_written_xy int PRIMARY KEY) |
            CREATE TABLE t (id serial PRIMARY KEY, "Name" varchar(9), c char(2), j json, at timestamp DEFAULT now()) |
            """)
    void theRulesTellAFaultFromItsNeighbour(String schema, @Nullable String expected) {
        assertThat(findings(USERS + schema + ";"))
                .extracting(finding -> finding.rule() + " " + finding.subject().name())
                .isEqualTo(expected == null ? List.of() : List.of(expected));
    }

    @Test
    void aSharedTriggerFunctionMayUseAColumnOfAnyOfItsTables() {
        String schema = USERS + """
                CREATE TABLE t (id int PRIMARY KEY);
                CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN %s RETURN coalesce(NEW, OLD); END$$;
                CREATE TRIGGER a BEFORE UPDATE OR DELETE ON users FOR EACH ROW EXECUTE FUNCTION f();
                CREATE TRIGGER b BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION f();
                """;
        assertThat(findings(schema.formatted("IF TG_TABLE_NAME = 'users' THEN NEW.email := ''; END IF;")))
                .isEmpty();
        assertThat(findings(schema.formatted("NEW.email := '';")))
                .extracting(Finding::object)
                .containsExactly("trigger b on public.t");
    }

    @Test
    void aDirectiveReachesOneObjectAndItsLinesAddUp() {
        ParsedFiles parsed = Plans.parse(USERS + """
                -- pista:lint-ignore no-money, require-primary-key -- append only, see fk-needs-index
                CREATE TABLE t (
                    reported money,
                    -- pista:lint-ignore fk-same-type
                    -- pista:lint-ignore fk-needs-index no-mony
                    u int REFERENCES users,
                    -- pista:lint-ignore -- anything goes
                    silent money
                );
                -- pista:ignore
                CREATE TABLE unmanaged (u int REFERENCES users, m money);
                """);
        Linter.Report report =
                new BuiltInLinter(RuleSwitches.of(Config.EMPTY)).lint(parsed.declarations(), parsed.files());
        assertThat(report.findings())
                .extracting(FindingsText::line)
                .containsExactly("schema.sql:4:5: column public.t.reported: no-money: use numeric instead of money");
        assertThat(report.warnings())
                .extracting(Diagnostic::message)
                .containsExactly("-- pista:lint-ignore: unknown rule no-mony (did you mean no-money?)");
    }
}
