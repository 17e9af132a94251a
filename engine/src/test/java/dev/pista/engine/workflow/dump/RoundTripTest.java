package dev.pista.engine.workflow.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.dump.DumpOptions.Switch;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A dump plans as no change against its database, and builds the same schema in an empty one. */
class RoundTripTest {
    private static Dump dump(Connection connection, Scope scope, Switch... switches) {
        return Dumper.dump(connection, new DumpOptions(scope, List.of("public"), SchemaMap.NONE, Set.of(switches)));
    }

    private static List<SourceFile> oneFile(Dump dump) {
        return List.of(new SourceFile("dump.sql", dump.text()));
    }

    private static Plan plan(Connection connection, Scope scope, List<SourceFile> files) {
        ParsedFiles parsed = new SchemaParser().parse(files, scope.searchPath());
        try (PlanningSession session = PlanningSession.on(connection, scope)) {
            assertThat(session.declarations(parsed).diagnostics())
                    .allMatch(warning -> warning.message().endsWith("1 SET"));
            return session.plan(parsed, new PlanOptions(scope, EnumSet.allOf(DropKind.class), Set.of(), Set.of()));
        }
    }

    private static void assertNoChange(String form, Connection connection, Scope scope, List<SourceFile> files) {
        assertThat(plan(connection, scope, files).steps())
                .extracting(Step::sql)
                .as(form)
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("dev.pista.engine.workflow.dump.Samples#names")
    void everyFormPlansAsNoChange(String sample) throws Exception {
        try (TestDatabase database = TestPostgres.create(Samples.sql(sample));
                Connection connection = database.connect()) {
            Scope all = Samples.everything(connection);
            Scope usual = Scope.of(List.of("public"), Set.of());
            Dump dump = dump(connection, all);

            assertNoChange("one text", connection, all, oneFile(dump));
            assertNoChange(
                    "split",
                    connection,
                    all,
                    dump.files().stream()
                            .sorted(Comparator.comparing(SourceFile::name))
                            .toList());
            assertNoChange("sorted", connection, all, oneFile(dump(connection, all, Switch.SORT_BY_DEPS)));
            assertNoChange("no flags", connection, usual, oneFile(dump(connection, usual)));
            assertNoChange(
                    "terse",
                    connection,
                    usual,
                    oneFile(dump(
                            connection, usual, Switch.OMIT_SCHEMA, Switch.OMIT_PARTITION_CHILD_INDEX, Switch.EXPLAIN)));
            assertNoChange(
                    "the script itself", connection, all, List.of(new SourceFile("script.sql", Samples.sql(sample))));
        }
    }

    @ParameterizedTest
    @MethodSource("dev.pista.engine.workflow.dump.Samples#names")
    void thePlanOfADumpBuildsTheSameSchema(String sample) throws Exception {
        try (TestDatabase source = TestPostgres.create(Samples.sql(sample));
                TestDatabase target = TestPostgres.create("");
                Connection from = source.connect();
                Connection to = target.session("SET check_function_bodies = off")) {
            Scope all = Samples.everything(from);
            List<SourceFile> files = oneFile(dump(from, all));
            plan(to, all, files).steps().forEach(step -> TestDatabase.execute(to, step.sql()));

            Samples.assertSame(target, source);
        }
    }

    @Test
    void aPartitionStaysInTheDefaultTablespaceUnderAParentThatHasAnother() throws Exception {
        try (TestDatabase source = TestPostgres.create("");
                TestDatabase planned = TestPostgres.create("");
                TestDatabase loaded = TestPostgres.create("");
                Connection from = source.connect();
                Connection to = planned.connect()) {
            source.execute("CREATE TABLESPACE round_trip LOCATION ''");
            source.execute("""
                    CREATE TABLE p (k integer, a integer) PARTITION BY LIST (k) TABLESPACE round_trip;
                    ALTER TABLE p ADD PRIMARY KEY (k, a) USING INDEX TABLESPACE round_trip;
                    CREATE TABLE follows PARTITION OF p FOR VALUES IN (1);
                    CREATE TABLE stays PARTITION OF p FOR VALUES IN (2) TABLESPACE pg_default;
                    ALTER INDEX stays_pkey SET TABLESPACE pg_default;
                    CREATE TABLE middle PARTITION OF p FOR VALUES IN (3) PARTITION BY LIST (a);
                    ALTER TABLE middle SET TABLESPACE pg_default;
                    CREATE TABLE leaf PARTITION OF middle DEFAULT""");
            String places =
                    "SELECT relname, reltablespace FROM pg_class WHERE relnamespace = 'public'::regnamespace ORDER BY 1";
            Scope all = Samples.everything(from);
            List<SourceFile> files = oneFile(dump(from, all));

            plan(to, all, files).steps().forEach(step -> TestDatabase.execute(to, step.sql()));
            loaded.execute(dump(from, all, Switch.SORT_BY_DEPS).text());

            assertNoChange("the source", from, all, files);
            assertThat(planned.query(places)).isEqualTo(source.query(places));
            assertThat(loaded.query(places)).isEqualTo(source.query(places));
        }
    }
}
