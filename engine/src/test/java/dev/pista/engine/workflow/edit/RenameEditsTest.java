package dev.pista.engine.workflow.edit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.session.PlanningSession;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import dev.pista.engine.workflow.suggest.RenameSuggestions;
import dev.pista.engine.workflow.suggest.SpentDirective;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * In each schema {@code #} stands where the user has typed the new name, and {@code @} where the edit must follow. The
 * old name anywhere else means something else. The server confirms that nothing but renames is left to plan.
 */
class RenameEditsTest {
    private static final Scope SCOPE = Scope.of(List.of("public", "other"), EnumSet.allOf(Scope.Managed.class));
    private static final PlanOptions OPTIONS = new PlanOptions(SCOPE, DropKind.all(), Set.of(), Set.of());

    @Test
    void allThatIsSaidOfAColumnFollowsIt() {
        carries("date", "day", """
                CREATE TABLE t (
                    id int,
                    # date UNIQUE CHECK (@ > date '2000-01-01' AND extract(year FROM @) < 3000),
                    born date,
                    age int GENERATED ALWAYS AS (@ - born::date) STORED,
                    CONSTRAINT early CHECK (date(born) < t.@)
                );
                CREATE TABLE u (id int, date date, FOREIGN KEY (date) REFERENCES t (@));
                COMMENT ON COLUMN t.@ IS 'The date';
                COMMENT ON COLUMN u.date IS 'Another date';
                COMMENT ON CONSTRAINT t_@_key ON t IS 'One a day';
                GRANT SELECT (id, @), UPDATE (@) ON TABLE public.t TO PUBLIC;
                GRANT SELECT (date) ON u TO PUBLIC;
                ALTER TABLE ONLY t ALTER COLUMN @ SET DEFAULT CURRENT_DATE, ALTER @ SET STATISTICS 50;
                ALTER TABLE u ALTER date SET NOT NULL;
                CREATE INDEX by_day ON t (@ DESC, (@ + 1)) INCLUDE (@) WHERE @ IS NOT NULL;
                CREATE INDEX by_date ON u (date);
                CREATE STATISTICS s ON id, @ FROM t;
                CREATE POLICY p ON t USING (@ > born AND EXISTS (SELECT FROM u WHERE date = t.@));
                CREATE TRIGGER g BEFORE UPDATE OF id, @ ON t FOR EACH ROW WHEN (new.@ <> old.@)
                    EXECUTE FUNCTION suppress_redundant_updates_trigger();
                """);
    }

    @Test
    void aColumnIsFollowedIntoPartitionsAndViewsThatKeepTheirOwnNames() {
        String schema = """
                CREATE TABLE t (id int, # text) PARTITION BY LIST (@);
                CREATE TABLE t1 PARTITION OF t (@ NOT NULL) DEFAULT;
                CREATE TABLE u (id int, note text);
                COMMENT ON COLUMN t1.@ IS 'x';
                CREATE VIEW a AS SELECT id, @^, upper(@) FROM t WHERE @ <> '' ORDER BY @;
                CREATE VIEW b AS SELECT x.@::varchar(5)^, u.note AS theirs FROM t x JOIN u ON u.note = x.@;
                CREATE VIEW c AS SELECT note FROM u;
                CREATE VIEW d AS WITH w AS (SELECT @^ FROM t) SELECT note FROM w UNION SELECT note FROM u ORDER BY note;
                CREATE POLICY p ON u USING (note IN (SELECT max(@) FROM t));
                """;
        carries("note", "notes", schema);
    }

    @Test
    void allThatIsSaidOfATableFollowsIt() {
        carries("item", "items", """
                CREATE SCHEMA other;
                CREATE TABLE other.item (id int);
                CREATE TABLE # (id serial PRIMARY KEY, item text, parent int REFERENCES @);
                CREATE TABLE line (item int REFERENCES public.@ (id));
                CREATE TABLE child () INHERITS (@);
                CREATE SEQUENCE extra OWNED BY @.id;
                COMMENT ON TABLE @ IS 'item';
                COMMENT ON TABLE other.item IS 'another';
                COMMENT ON COLUMN @.item IS 'x';
                COMMENT ON INDEX @_pkey IS 'x';
                COMMENT ON CONSTRAINT @_parent_fkey ON @ IS 'x';
                GRANT SELECT ON line, @ TO PUBLIC;
                GRANT USAGE ON SEQUENCE @_id_seq TO PUBLIC;
                ALTER TABLE IF EXISTS ONLY @ ENABLE ROW LEVEL SECURITY;
                CREATE INDEX by_item ON @ (item);
                CREATE POLICY p ON @ USING (@.id > 0);
                CREATE VIEW v AS SELECT @.id, line.item FROM line, @ WHERE @.id = line.item;
                CREATE VIEW w AS WITH item AS (SELECT 1 AS id) SELECT item.id FROM item;
                CREATE VIEW x AS SELECT item.item FROM line item;
                CREATE RULE r AS ON DELETE TO line DO ALSO (DELETE FROM @; UPDATE @ SET parent = NULL);
                ALTER TABLE @ ADD CONSTRAINT known CHECK (@.id > 0) NO INHERIT;
                SET search_path = other, public;
                CREATE INDEX theirs ON item (id);
                """);
    }

    @Test
    void aTypeIsFollowedButNotTheColumnsOfItsName() {
        carries("status", "order_status", """
                CREATE TYPE # AS ENUM ('new', 'paid');
                CREATE TABLE t (status @ DEFAULT 'new'::@, earlier public.@[], CHECK (status <> CAST('paid' AS @)));
                ALTER TABLE t ADD COLUMN later @;
                CREATE DOMAIN known AS @ NOT NULL;
                CREATE FUNCTION f(status @) RETURNS @ LANGUAGE sql AS 'SELECT $1';
                COMMENT ON FUNCTION f(@) IS 'x';
                COMMENT ON TYPE @ IS 'x';
                COMMENT ON COLUMN t.status IS 'x';
                REVOKE USAGE ON TYPE @ FROM PUBLIC;
                CREATE INDEX by_status ON t (status);
                """);
    }

    @Test
    void viewsSequencesIndexesTriggersAndPoliciesAreFollowed() {
        carries("total", "totals", """
                CREATE VIEW # AS SELECT 1 AS total;
                CREATE VIEW v AS SELECT total FROM @;
                COMMENT ON VIEW @ IS 'x';
                GRANT SELECT ON @ TO PUBLIC;
                """);
        carries("ticket", "tickets", """
                CREATE SEQUENCE #;
                CREATE TABLE t (ticket bigint DEFAULT nextval('@'), label text DEFAULT 'ticket');
                ALTER SEQUENCE @ OWNED BY t.ticket;
                COMMENT ON SEQUENCE @ IS 'x';
                """);
        carries("by_id", "by_key", """
                CREATE TABLE t (id int NOT NULL);
                CREATE UNIQUE INDEX # ON t (id);
                ALTER TABLE t CLUSTER ON @, REPLICA IDENTITY USING INDEX @;
                COMMENT ON INDEX @ IS 'x';
                """);
        String trigger = " BEFORE UPDATE ON %s FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();\n";
        carries(
                "skip",
                "skip_same",
                "CREATE TABLE t (id int); CREATE TABLE u (id int);\nCREATE TRIGGER #"
                        + trigger.formatted("t") + "CREATE TRIGGER skip" + trigger.formatted("u") + """
                ALTER TABLE t DISABLE TRIGGER @;
                COMMENT ON TRIGGER @ ON t IS 'x';
                COMMENT ON TRIGGER skip ON u IS 'x';
                """);
        carries("own", "own_rows", """
                CREATE TABLE t (id int);
                CREATE POLICY # ON t USING (id > 0);
                COMMENT ON POLICY @ ON t IS 'x';
                """);
    }

    @Test
    void namesAreQuotedAsNeededAndDirectivesFollowButNotTheUsersOwnSql() {
        String rest = """
                -- pista:execute-first
                ALTER TABLE t ALTER "Mail" DROP DEFAULT;
                """;
        String typed =
                "CREATE TABLE t (\n    \"user\" text,\n    -- pista:backfill lower(%s)\n    low text NOT NULL\n);\n";
        try (TestDatabase database = TestPostgres.create("CREATE TABLE t (\"Mail\" text)")) {
            assertThat(declared(database, typed.formatted("\"Mail\"") + rest))
                    .isEqualTo(typed.formatted("\"user\"").replace("(\n", "(\n    -- pista:renamed-from \"Mail\"\n")
                            + rest);
        }
    }

    @Test
    void onlyTheDirectivesWhoseWorkIsDoneAreRemoved() {
        String schema = """
                ~-- pista:renamed-from state
                CREATE TYPE status AS ENUM (
                ~    -- pista:renamed-from 'fresh'
                    'new',
                    -- pista:renamed-from 'done'
                    'paid'
                );
                -- The orders.
                ~-- pista:renamed-from purchases
                CREATE TABLE orders (
                ~    -- pista:renamed-from amount
                ~    -- pista:retype-from numeric
                ~    -- pista:retype-using cents * 100
                    -- pista:online
                    cents bigint,
                    -- pista:renamed-from mail
                    email text,
                    -- pista:retype-from text
                    -- pista:retype-using length(size)
                    size int,
                ~    -- pista:backfill 0
                    tax int NOT NULL,
                    -- pista:backfill 0
                    fee int NOT NULL
                );
                """;
        String text = schema.replace("~", "");
        try (TestDatabase database = TestPostgres.create("CREATE TYPE status AS ENUM ('new', 'done');"
                        + "CREATE TABLE orders (cents bigint, mail text, size text, tax int NOT NULL)");
                PlanningSession session = PlanningSession.open(database.target(), SCOPE, new Cancellation())) {
            List<SpentDirective> spent =
                    SpentDirective.find(session.align(session.declarations(parse(files(text))), OPTIONS));

            assertThat(spent).hasSize(7);
            assertThat(DirectiveEdits.without(spent, files(text)))
                    .containsEntry("schema.sql", schema.replaceAll("~.*\n", ""));
        }
    }

    /** A {@code ^} stands where a view's column must be given its old name. */
    private static void carries(String old, String name, String schema) {
        String before = schema.replace("^", "").replaceAll("[#@]", old);
        try (TestDatabase database = TestPostgres.create(before)) {
            String edited = declared(
                    database, schema.replace("^", "").replace("#", name).replace("@", old));

            assertThat(edited).contains("-- pista:renamed-from " + old + "\n");
            assertThat(edited.replaceAll("-- pista:.*", "").replaceAll("\\s", ""))
                    .isEqualTo(schema.replace("^", " AS " + old)
                            .replaceAll("[#@]", name)
                            .replaceAll("\\s", ""));
            try (PlanningSession session = PlanningSession.open(database.target(), SCOPE, new Cancellation())) {
                Plan plan = session.plan(parse(files(edited)), OPTIONS);
                assertThat(plan.warnings()).isEmpty();
                // A view whose WITH query has the old name is written again as it is.
                assertThat(plan.steps())
                        .extracting(Step::sql)
                        .isNotEmpty()
                        .allMatch(sql -> sql.contains(" RENAME ") || sql.contains("WITH " + old));
            }
        }
    }

    /** The text after taking the one rename that is offered, with or without errors in the files. */
    private static String declared(TestDatabase database, String typed) {
        try (PlanningSession session = PlanningSession.open(database.target(), SCOPE, new Cancellation())) {
            Declarations declarations = session.declarations(parse(files(typed)));
            List<RenameSuggestion> offers;
            try {
                offers = RenameSuggestions.find(
                        session.snapshot().schema(), declarations, session.plan(declarations, OPTIONS));
            } catch (PistaException refused) {
                offers = RenameSuggestions.behind(
                        refused.diagnostics(), session.snapshot().schema(), declarations);
            }
            assertThat(offers).hasSize(1);
            return RenameEdits.declare(offers.get(0), files(typed), RenameEditsTest::parse)
                    .getOrDefault("schema.sql", "");
        }
    }

    private static List<SourceFile> files(String text) {
        return List.of(new SourceFile("schema.sql", text));
    }

    private static ParsedFiles parse(List<SourceFile> files) {
        return new SchemaParser().parse(files, List.of("public"));
    }
}
