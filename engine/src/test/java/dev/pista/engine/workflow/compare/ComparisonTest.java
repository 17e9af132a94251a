package dev.pista.engine.workflow.compare;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.PlanScript;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.diagram.Diagram;
import dev.pista.engine.workflow.diagram.TableBox;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.report.ComparisonReport;
import dev.pista.engine.workflow.session.PlanningSession;
import dev.pista.engine.workflow.sync.Hiding;
import dev.pista.engine.workflow.sync.Portability;
import dev.pista.engine.workflow.sync.Status;
import dev.pista.engine.workflow.sync.Sync;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What counts as a difference, what hides it, and what a sync of some differences holds. */
class ComparisonTest {
    private static final String ROLES =
            "DO $$ BEGIN CREATE ROLE compare_owner; CREATE ROLE compare_reader; EXCEPTION WHEN duplicate_object THEN END $$;";
    private static final String ITEMS = "CREATE TABLE items (id integer, code text);";

    private final List<AutoCloseable> open = new ArrayList<>();

    @AfterEach
    void close() throws Exception {
        Collections.reverse(open);
        for (AutoCloseable resource : open) {
            resource.close();
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        open.add(resource);
        return resource;
    }

    private TestDatabase database(String sql) {
        return keep(TestPostgres.create(sql));
    }

    private Compared compare(String source, String target, Aspect... hidden) {
        return keep(Compared.of(database(source), database(target), hidden));
    }

    @Test
    void aToastParameterPullsInTheColumnThatBringsTheToastTable() {
        TestDatabase source = keep(TestPostgres.create("""
                CREATE TABLE bare (id int, note text) WITH (toast.autovacuum_enabled = false);
                CREATE TABLE toasted (body text, note text) WITH (toast.autovacuum_enabled = false);
                """));
        TestDatabase target =
                keep(TestPostgres.create("CREATE TABLE bare (id int); CREATE TABLE toasted (body text);"));
        Compared compared = keep(Compared.of(source, target));
        assertThat(compared.script("toasted")).singleElement().asString().contains("toast.autovacuum_enabled");
        compared.script("bare").forEach(target::execute);
        assertThat(keep(Compared.of(source, target)).differences())
                .noneMatch(difference -> difference.contains("bare"));
    }

    @Test
    void theScriptOfASyncPointsToTheOnlineFormOfAnIndex() {
        TestDatabase source = keep(TestPostgres.create(ITEMS
                + "CREATE INDEX by_code ON items (code); CREATE TABLE fresh (id int); CREATE INDEX ON fresh (id);"));
        Compared compared = keep(Compared.of(source, keep(TestPostgres.create(ITEMS))));
        Plan plan = compared.session().plan(compared.listing().sync(compared.ids()), Set.of());
        assertThat(PlanScript.of(plan, Timeouts.NONE))
                .containsOnlyOnce("has an online form")
                .doesNotContain("No online form");
    }

    @Test
    void whatWouldPullInALossCountsAsDiscardingData() {
        TestDatabase source = keep(TestPostgres.create("CREATE TABLE t (id int, fresh int);"));
        TestDatabase target = keep(TestPostgres.create(
                "CREATE TYPE mood AS ENUM ('ok'); CREATE TABLE t (id int, m mood); CREATE INDEX by_id ON t (id);"));
        assertThat(keep(Compared.of(source, target)).listing().discarding())
                .extracting(ObjectId::name)
                .containsExactlyInAnyOrder("m", "mood");
    }

    @Test
    void seesKeyColumnOrderAndGrantsOnViewsAndColumnsButNotTheOrderOfGrants() {
        String common = ROLES + ITEMS + "CREATE VIEW v AS SELECT id FROM items;";
        Compared compared = compare(
                common
                        + "ALTER TABLE items ADD CONSTRAINT k UNIQUE (id, code); GRANT SELECT ON v TO compare_reader; GRANT UPDATE (code) ON items TO compare_reader; GRANT INSERT ON items TO compare_reader, compare_owner;",
                common
                        + "ALTER TABLE items ADD CONSTRAINT k UNIQUE (code, id); GRANT INSERT ON items TO compare_owner, compare_reader;");
        assertThat(compared.differences())
                .containsExactlyInAnyOrder(
                        "unique key public.items.k: definition",
                        "view public.v: grants",
                        "column public.items.code: grants");
        assertThat(compared.script("v")).containsExactly("GRANT SELECT ON TABLE public.v TO compare_reader;");
    }

    @Test
    void hiddenAspectsAreCountedAndStayOutOfTheDefinitionsAndTheScript() {
        TestDatabase source = database(ROLES);
        source.execute("CREATE TABLESPACE compare_space LOCATION ''");
        source.execute("""
                CREATE TABLE items (code text, id integer, added integer) WITH (fillfactor = 70) TABLESPACE compare_space;
                CREATE TABLE fresh (id integer PRIMARY KEY WITH (fillfactor = 60)) WITH (fillfactor = 70) TABLESPACE compare_space;
                ALTER TABLE items OWNER TO compare_owner, ALTER code SET STORAGE MAIN;
                ALTER TABLE fresh OWNER TO compare_owner;
                GRANT SELECT ON items, fresh TO compare_reader;
                COMMENT ON TABLE items IS 'new';
                COMMENT ON TABLE fresh IS 'new';""");
        TestDatabase target = database(
                ITEMS
                        + "COMMENT ON TABLE items IS 'old'; ALTER DEFAULT PRIVILEGES GRANT INSERT ON TABLES TO compare_reader;");
        assertThat(keep(Compared.of(source, target)).differences())
                .contains(
                        "table public.items: owner, grants, comment, tablespace, storage settings, column order",
                        "column public.items.code: storage settings");

        Compared quiet = keep(Compared.of(
                source,
                target,
                Stream.of(Aspect.values()).filter(Aspect::canBeHidden).toArray(Aspect[]::new)));
        assertThat(quiet.differences())
                .containsExactlyInAnyOrder(
                        "column public.items.added: only in the source", "table public.fresh: only in the source");
        assertThat(quiet.listing().hiddenCount()).isEqualTo(8);
        assertThat(quiet.differingLines("items")).containsExactly("added integer |");
        assertThat(quiet.script())
                .hasSize(2)
                .allSatisfy(sql -> assertThat(sql)
                        .doesNotContain("fillfactor", "TABLESPACE", "OWNER", "GRANT", "REVOKE", "COMMENT"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "GRANTS", "OWNER", "GRANTS OWNER", "unmanaged"})
    void aSyncFromFilesLeavesNothingMoreOpenThanTheySayWhateverIsHidden(String hidden) {
        TestDatabase target =
                database(ROLES + ITEMS + "CREATE FUNCTION other() RETURNS integer LANGUAGE sql AS 'SELECT 1';");
        Side files = Compared.files(ITEMS + """
                CREATE FUNCTION other() RETURNS integer LANGUAGE sql AS 'SELECT 2';
                REVOKE EXECUTE ON FUNCTION other() FROM PUBLIC;
                CREATE FUNCTION tally() RETURNS bigint LANGUAGE sql SECURITY DEFINER AS 'SELECT 1::bigint';
                ALTER FUNCTION tally() OWNER TO compare_owner;
                REVOKE EXECUTE ON FUNCTION tally() FROM PUBLIC;
                GRANT EXECUTE ON FUNCTION tally() TO compare_reader;
                CREATE TABLE fresh (id integer);
                ALTER TABLE fresh OWNER TO compare_owner;
                GRANT SELECT ON fresh TO compare_reader;""");
        Set<Scope.Managed> managed = EnumSet.allOf(Scope.Managed.class);
        managed.removeIf(kind -> kind == Scope.Managed.GRANTS && hidden.equals("unmanaged"));
        Set<Aspect> aspects = Stream.of(Aspect.GRANTS, Aspect.OWNER)
                .filter(aspect -> hidden.contains(aspect.name()) || hidden.equals("unmanaged"))
                .collect(toSet());
        ComparisonSession session = keep(ComparisonSession.open(
                new Sides(files, Compared.side(target), Scope.of(List.of("public"), managed), SchemaMap.NONE),
                new Cancellation(),
                (isSource, words) -> {}));
        Hiding hiding = hidden.equals("unmanaged") ? Hiding.NOTHING : new Hiding(aspects, List.of());

        List<String> script = new Compared(session, session.compare().list(hiding)).script("tally", "fresh");
        script.forEach(target::execute);

        assertThat(target.query("""
                SELECT concat_ws(' ', proowner::regrole, has_function_privilege('public', oid, 'EXECUTE'),
                                 has_function_privilege('compare_reader', oid, 'EXECUTE'))
                FROM pg_proc WHERE proname = 'tally'""")).containsExactly("compare_owner f t");
        assertThat(script).noneMatch(sql -> sql.contains("other"));
        assertThat(script.contains("ALTER TABLE public.fresh OWNER TO compare_owner;"))
                .isEqualTo(!aspects.contains(Aspect.OWNER));
        assertThat(script.contains("GRANT SELECT ON TABLE public.fresh TO compare_reader;"))
                .isEqualTo(!aspects.contains(Aspect.GRANTS));
    }

    @Test
    void aRebuiltViewKeepsTheTargetsHiddenGrantsAndItsUntickedComment() {
        String view = "CREATE VIEW v AS SELECT id FROM items;";
        Compared compared = compare(
                ROLES + ITEMS.replace("integer", "bigint") + view + "COMMENT ON VIEW v IS 'new';",
                ITEMS + view + "GRANT SELECT ON v TO compare_reader; COMMENT ON VIEW v IS 'old';",
                Aspect.GRANTS);
        assertThat(compared.script("id"))
                .contains("GRANT SELECT ON TABLE public.v TO compare_reader;", "COMMENT ON VIEW public.v IS 'old';");
    }

    @Test
    void namesHideObjectsAndWhatNeedsAHiddenOneIsRefused() {
        TestDatabase source = database(
                ITEMS
                        + "CREATE SCHEMA audit; CREATE TABLE audit.log (id integer); CREATE VIEW logged AS TABLE audit.log; CREATE INDEX items_idx ON items (id);");
        TestDatabase target =
                database(ITEMS + "CREATE TABLE items_backup (id integer); CREATE INDEX tmp_1 ON items (code);");
        Compared compared = keep(Compared.of(
                Compared.side(source),
                Compared.side(target),
                SchemaMap.NONE,
                new Hiding(Set.of(), List.of("audit.*", "*_backup", "/^tmp_\\d+$/"))));
        assertThat(compared.differences())
                .containsExactlyInAnyOrder(
                        "view public.logged: only in the source", "index public.items_idx: only in the source");
        assertThat(compared.listing().hiddenReasons()).isEqualTo("by name: 4");
        assertThat(compared.differingLines("items")).singleElement().asString().contains("items_idx");
        assertThat(compared.script("items_idx")).singleElement().asString().startsWith("CREATE INDEX items_idx");
        assertThatThrownBy(() -> compared.script("logged"))
                .hasMessage("view public.logged cannot be synced without table audit.log, which is hidden");
    }

    @Test
    void aTickPullsInWhatItNeedsAndNothingElse() {
        Compared compared = compare(ITEMS + """
                CREATE TYPE mood AS ENUM ('calm');
                ALTER TABLE items ADD mood mood, ADD unrelated text;
                CREATE TABLE journal (entry text);
                CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO journal VALUES (NEW.mood); RETURN NEW; END';
                CREATE TRIGGER noted AFTER INSERT ON items FOR EACH ROW EXECUTE FUNCTION note();""", ITEMS + "CREATE INDEX hotfix ON items (code);");
        assertThat(compared.listing().sync(compared.ids("noted")).pulledIn().stream()
                        .map(pulled -> pulled.delta().label()))
                .containsExactlyInAnyOrder(
                        "function public.note()",
                        "table public.journal",
                        "column public.items.mood",
                        "type public.mood");
        assertThat(String.join("\n", compared.script("noted")))
                .contains("CREATE TRIGGER noted")
                .doesNotContain("unrelated", "hotfix");
    }

    @Test
    void aSyncLeavesAloneWhatChangedInTheTargetSinceTheComparison() {
        TestDatabase target = database(ITEMS);
        Compared compared = keep(Compared.of(database(ITEMS + "ALTER TABLE items ADD price integer;"), target));
        Sync sync = compared.listing().sync(compared.ids());
        target.execute("CREATE TABLE later (id integer); ALTER TABLE items ADD later text;");
        PlanningSession session = keep(
                PlanningSession.open(target.target(), sync.options(Set.of()).scope(), new Cancellation()));
        assertThat(session.plan(sync.declarations(session), sync.options(Set.of()))
                        .steps())
                .extracting(Step::sql)
                .containsExactly("ALTER TABLE public.items ADD COLUMN price integer;");
    }

    @Test
    void pairedSchemasAreComparedUnderTheTargetsName() {
        String schema =
                "CREATE SCHEMA %1$s; CREATE TABLE %1$s.t (id serial PRIMARY KEY); CREATE VIEW %1$s.v AS SELECT id FROM %1$s.t;";
        TestDatabase source = database(schema.formatted("draft")
                + "CREATE INDEX i ON draft.t (id); CREATE SCHEMA live; CREATE TABLE live.stray ();");
        TestDatabase target = database(schema.formatted("live"));
        SchemaMap pairs = SchemaMap.parse(List.of("draft=live"));
        Compared compared = keep(Compared.of(Compared.side(source), Compared.side(target), pairs, Hiding.NOTHING));
        assertThat(compared.script()).containsExactly("CREATE INDEX i ON live.t USING btree (id);");
        assertThat(compared.listing().comparison().warnings())
                .extracting(Diagnostic::message)
                .containsExactly("this schema is not compared: live of the source");
        assertThatThrownBy(() -> Compared.of(Compared.side(target), Compared.side(source), pairs, Hiding.NOTHING))
                .hasMessage("the source has no schema draft to pair with live");
    }

    @Test
    void filesAreComparedByMeaningInEitherDirection() {
        String sql =
                "CREATE TABLE items (id serial PRIMARY KEY, state varchar(9) DEFAULT 'new' CHECK (state IN ('new', 'old'))%s); CREATE VIEW fresh AS SELECT id FROM items WHERE state = 'new';";
        Side database = Compared.side(database(sql.formatted("") + "CREATE FUNCTION f() RETURNS integer RETURN 1;"));
        Side files = Compared.files(sql.formatted(", note text"));
        Compared forward = keep(Compared.of(files, database));
        assertThat(forward.differences()).containsExactly("column public.items.note: only in the source");
        assertThat(forward.differingLines("items")).containsExactly("note text, |");
        assertThat(forward.listing().hiddenReasons()).isEqualTo("kinds that are not managed: 1");
        Compared backward = keep(Compared.of(database, files));
        assertThat(backward.differences()).containsExactly("column public.items.note: only in the target");
        assertThat(backward.script()).containsExactly("ALTER TABLE public.items DROP COLUMN note;");
        assertThat(keep(Compared.of(files, Compared.files(sql.formatted("")))).script())
                .containsExactly("ALTER TABLE public.items ADD COLUMN note text;");
    }

    @Test
    void aDeclaredRenameIsSyncedAsOneAndOnlyWhenNeeded() {
        Side files = Compared.files("""
                CREATE TABLE items (
                    id integer,
                    -- pista:renamed-from code
                    sku text
                );
                CREATE VIEW codes AS SELECT sku AS code FROM items;
                CREATE INDEX by_sku ON items (sku);
                CREATE INDEX by_id ON items (id);""");
        Compared compared = keep(
                Compared.of(files, Compared.side(database(ITEMS + "CREATE VIEW codes AS SELECT code FROM items;"))));
        assertThat(compared.differences()).hasSize(3).contains("column public.items.sku: name");
        assertThat(compared.differingLines("items")).contains("sku text | code text");
        assertThat(compared.script("by_id")).singleElement().asString().contains("by_id");
        assertThat(compared.script("by_sku"))
                .hasSize(2)
                .first()
                .isEqualTo("ALTER TABLE public.items RENAME COLUMN code TO sku;");
    }

    @Test
    void aNewTableGetsItsOwnFileInASplitProjectAndTickedGrantsComeAlong() {
        String users = "CREATE TABLE users ();";
        Compared compared = compare(
                ROLES + ITEMS + users + "CREATE TABLE fresh (); GRANT SELECT ON fresh, items TO compare_reader;",
                ITEMS + users);
        BiFunction<String, Config, Map<String, String>> copy = (start, config) -> FileCopy.copy(
                compared.listing(),
                compared.ids(),
                true,
                List.of(new SourceFile(start + "items.sql", ITEMS), new SourceFile(start + "users.sql", users)),
                config);

        for (String start : List.of("db/public.", "tables/", "public/tables/")) {
            assertThat(copy.apply(start, Config.EMPTY))
                    .containsOnlyKeys(start + "items.sql", start + "fresh.sql")
                    .allSatisfy((file, text) ->
                            assertThat(text).contains("TO compare_reader").doesNotContain("OWNER"));
        }
        assertThat(copy.apply(
                        "public.", Config.EMPTY.with(ConfigKey.FILES, List.of("public.items.sql", "public.users.sql"))))
                .doesNotContainKey("public.fresh.sql");
    }

    @Test
    void aDifferenceIsCopiedIntoFilesWithWhatItUsesAndNothingElse() {
        String sql = "-- Mine.\nCREATE TABLE items (\n    id integer,\n    code text\n);\n";
        Compared compared = compare(
                sql,
                sql
                        + "CREATE TYPE mood AS ENUM ('calm'); ALTER TABLE items ADD mood mood, ADD other text; CREATE INDEX hotfix ON items (mood); COMMENT ON TABLE items IS 'Stock';");
        Function<String, String> copy = name -> FileCopy.copy(
                        compared.listing(),
                        compared.ids(name),
                        false,
                        List.of(new SourceFile("schema.sql", sql)),
                        Config.EMPTY)
                .getOrDefault("schema.sql", "");
        assertThat(copy.apply("hotfix"))
                .startsWith("-- Mine.")
                .contains("CREATE INDEX hotfix", "mood public.mood", "CREATE TYPE public.mood")
                .doesNotContain("other", "Stock");
        assertThat(copy.apply("items")).contains("IS 'Stock'").doesNotContain("other", "mood");
    }

    @Test
    void theGraphHasChangedTablesTheirNeighboursAndALineForManyPartitions() {
        String common =
                "CREATE TABLE owners (id integer PRIMARY KEY, name text); CREATE TABLE apart (id integer); CREATE TABLE events (id integer) PARTITION BY LIST (id);";
        String partitions = IntStream.range(0, 5)
                .mapToObj(n -> "CREATE TABLE e%1$d PARTITION OF events FOR VALUES IN (%1$d);".formatted(n))
                .collect(joining());
        Listing listing = compare(
                        common + partitions + "CREATE TABLE items (id bigint, owner integer REFERENCES owners);",
                        common + ITEMS)
                .listing();
        Diagram graph = Diagram.of(listing, listing.objects()).part(Set.of(), true, false);
        assertThat(graph.tables().stream()
                        .map(box -> box.id().name() + " " + box.status().label() + ": "
                                + box.lines().stream()
                                        .map(line -> line.status().sign() + line.name() + " " + line.detail())
                                        .collect(joining(", "))
                                        .strip()))
                .containsExactly(
                        "events changed: =id integer, +5 partitions",
                        "items changed: ~id integer → bigint, +owner integer, −code text, +items_owner_fkey constraint",
                        "owners identical: =id integer, =name text");
        assertThat(graph.links()).extracting(Diagram.Link::status).containsExactly(Status.ADDED);
        assertThat(Diagram.of(listing, listing.objects()).tables()).hasSize(4);
    }

    @Test
    void theManyTablesThatReferenceOneAreCountedRatherThanDrawn() {
        String schema = "CREATE TABLE users (id integer PRIMARY KEY);"
                + IntStream.range(0, 7)
                        .mapToObj(n -> "CREATE TABLE t" + n + " (id integer REFERENCES users);")
                        .collect(joining());
        Listing listing = keep(Compared.of(
                        Compared.files(schema + "ALTER TABLE users ADD name text;"), Compared.files(schema)))
                .listing();
        assertThat(Diagram.of(listing, listing.objects())
                        .part(Set.of(), true, false)
                        .tables())
                .extracting(TableBox::notes)
                .containsExactly(List.of("referenced by 7 other tables"));
    }

    @Test
    void theReportKeepsNamesAndCommentsAsTextAndLoadsNothing() {
        Compared compared = compare(
                "CREATE TABLE \"<img src=x>\" (\"a&b\" text); COMMENT ON TABLE \"<img src=x>\" IS '</td><script>go()</script>';",
                "");
        assertThat(ComparisonReport.of(compared.listing(), String.join("\n", compared.script())))
                .contains("&lt;img src=x&gt;", "a&amp;b", "&lt;script&gt;go()")
                .containsPattern("Compared on \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d UTC")
                .doesNotContain("<img", "<script", "<link", "url(");
    }

    @Test
    void onlyWhatOneVersionLacksIsTakenFromTheTarget() {
        ObjectId table = ObjectId.of(Kind.TABLE, new Name("public", "t"));
        Function<List<String>, Schema> granting = privileges -> new Schema(
                List.of(),
                Map.of(),
                Map.of(),
                Map.of(
                        table,
                        privileges.stream()
                                .map(privilege -> new Grant("app", privilege, false))
                                .toList()));
        Schema old = granting.apply(List.of("SELECT"));
        Schema recent = granting.apply(List.of("MAINTAIN", "SELECT"));
        assertThat(Portability.acrossVersions(recent, 18, old, 15).grants()).isEqualTo(old.grants());
        assertThat(Portability.acrossVersions(old, 15, recent, 18).grants()).isEqualTo(recent.grants());
        assertThat(Portability.acrossVersions(recent, 18, old, 17).grants()).isEqualTo(recent.grants());
    }

    @Test
    void anExtensionIsUpdatedButNeverAskedToGoBack() {
        TestDatabase old = database("CREATE EXTENSION citext VERSION '1.5';");
        TestDatabase recent = database("CREATE EXTENSION citext VERSION '1.6';");
        assertThat(keep(Compared.of(recent, old)).script("citext"))
                .containsExactly("ALTER EXTENSION citext UPDATE TO '1.6';");
        Compared back = keep(Compared.of(old, recent));
        assertThat(back.differences()).isEmpty();
        assertThat(back.listing().comparison().warnings())
                .singleElement()
                .asString()
                .contains("version 1.5 of extension citext");
    }

    @Test
    void cancelEndsTheWaitForALockedTable() throws Exception {
        TestDatabase locked = database(ITEMS + "CREATE VIEW v AS TABLE items;");
        keep(locked.session("SET application_name = holder; BEGIN; LOCK v"));
        Sides sides = Sides.of(Compared.files(ITEMS), Compared.side(locked), SchemaMap.NONE);
        Cancellation cancellation = new Cancellation();
        CompletableFuture<ComparisonSession> opening =
                CompletableFuture.supplyAsync(() -> ComparisonSession.open(sides, cancellation, (isSource, words) -> {
                    if (words.equals("Reading the catalog")) {
                        cancellation.request();
                    }
                }));
        assertThatThrownBy(opening::join).hasCauseInstanceOf(CancelledException.class);
        locked.await(
                "SELECT count(*) = 0 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend' AND application_name <> 'holder'");
    }

    @Test
    void aSideThatCannotBeReadIsNamed() {
        assertThatThrownBy(() ->
                        Compared.of(Compared.files(ITEMS), Compared.files("CREATE TABLE t (id integer,, x text);")))
                .hasMessageStartingWith("files: schema.sql:1:");
    }
}
