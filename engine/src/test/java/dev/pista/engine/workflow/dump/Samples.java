package dev.pista.engine.workflow.dump;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.catalog.CatalogReader;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/** Scripts that between them hold every kind of object. */
final class Samples {
    private Samples() {}

    /** Those that the server under test can run. */
    static Stream<String> names() {
        return Stream.concat(
                Stream.of("tables", "hierarchies", "rings", "routines", "privileges", "settings"),
                Stream.of(15, 18)
                        .filter(version -> TestPostgres.majorVersion() >= version)
                        .map(version -> "since-" + version));
    }

    static String sql(String name) throws IOException {
        try (InputStream script = requireNonNull(Samples.class.getResourceAsStream(name + ".sql"))) {
            return new String(script.readAllBytes(), UTF_8);
        }
    }

    static Scope everything(Connection connection) {
        List<String> schemas = Stream.concat(Stream.of("public"), CatalogReader.schemaNames(connection).stream())
                .distinct()
                .toList();
        return Scope.of(schemas, EnumSet.allOf(Scope.Managed.class));
    }

    static Snapshot read(TestDatabase database) throws SQLException {
        try (Connection connection = database.connect()) {
            return CatalogReader.read(connection, CatalogReader.schemaNames(connection));
        }
    }

    /** Compares in the server's own words, so that what the catalog reader overlooks shows as a difference. */
    static void assertSame(TestDatabase actual, TestDatabase expected) throws IOException {
        List<String> found = actual.query(sql("describe"));
        List<String> wanted = expected.query(sql("describe"));
        Stream<String> missing =
                wanted.stream().filter(line -> !found.contains(line)).map(line -> "- " + line);
        Stream<String> extra =
                found.stream().filter(line -> !wanted.contains(line)).map(line -> "+ " + line);
        assertThat(Stream.concat(missing, extra).toList()).isEmpty();
    }
}
