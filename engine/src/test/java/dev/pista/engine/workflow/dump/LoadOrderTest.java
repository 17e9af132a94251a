package dev.pista.engine.workflow.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What is printed in load order can be run as it stands, and builds the same database. */
class LoadOrderTest {
    @ParameterizedTest
    @MethodSource("dev.pista.engine.workflow.dump.Samples#names")
    void aCopyIsTheSame(String sample) throws Exception {
        try (TestDatabase source = TestPostgres.create(Samples.sql(sample));
                TestDatabase target = TestPostgres.create("");
                Connection connection = target.connect()) {
            SchemaCopy copy = SchemaCopy.of(Samples.read(source));
            copy.statements().forEach(statement -> TestDatabase.execute(connection, statement));
            copy.refreshes().forEach(statement -> TestDatabase.execute(connection, statement));

            Samples.assertSame(target, source);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.pista.engine.workflow.dump.Samples#names")
    void aSortedDumpLoads(String sample) throws Exception {
        try (TestDatabase source = TestPostgres.create(Samples.sql(sample));
                Connection connection = source.connect()) {
            DumpOptions options = new DumpOptions(
                    Samples.everything(connection),
                    List.of("public"),
                    SchemaMap.NONE,
                    Set.of(DumpOptions.Switch.SORT_BY_DEPS));
            try (TestDatabase target =
                    TestPostgres.create(Dumper.dump(connection, options).text())) {
                Samples.assertSame(target, source);
            }
        }
    }

    @Test
    void aRingThroughAViewIsOpenedByAPlaceholder() throws Exception {
        try (TestDatabase source = TestPostgres.create("""
                CREATE VIEW v AS SELECT 1 AS n;
                CREATE FUNCTION f() RETURNS SETOF v LANGUAGE plpgsql AS 'BEGIN END';
                CREATE OR REPLACE VIEW v AS SELECT n FROM f()""");
                TestDatabase target = TestPostgres.create(
                        String.join("\n", SchemaCopy.of(Samples.read(source)).statements()))) {
            Samples.assertSame(target, source);
        }
    }

    @Test
    void aCopyNamesTheRolesItNeeds() throws Exception {
        try (TestDatabase source = TestPostgres.create(Samples.sql("privileges"))) {
            assertThat(SchemaCopy.of(Samples.read(source)).roles())
                    .containsExactlyElementsOf(source.query("SELECT current_user"));
        }
    }
}
