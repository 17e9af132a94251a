package dev.pista.engine.database.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the queries of a snapshot against the server's own list of catalog columns, so that a new version of PostgreSQL
 * cannot add something that is passed over unnoticed. {@code passed-over.txt} lists what is not read, and why.
 */
class CatalogColumnsTest {
    private static final String COLUMNS = """
            SELECT c.relname || '.' || a.attname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
            WHERE c.relnamespace = 'pg_catalog'::regnamespace AND c.relkind = 'r' AND a.attnum > 0 AND a.attname <> 'oid'""";

    @Test
    void everyColumnIsReadOrKnowinglyPassedOver() throws IOException, SQLException {
        try (TestDatabase database = TestPostgres.create("");
                Connection connection = database.connect()) {
            List<Set<String>> queries = new ArrayList<>();
            CatalogReader.read(recording(Connection.class, connection, queries), List.of("public"));
            Set<String> passedOver = passedOver();

            Set<String> unaccounted = new TreeSet<>();
            Set<String> readAfterAll = new TreeSet<>();
            for (String column : database.query(COLUMNS)) {
                List<String> names = List.of(column.split("\\.", 2));
                boolean read = queries.stream().anyMatch(words -> words.containsAll(names));
                if (read && passedOver.contains(column)) {
                    readAfterAll.add(column);
                } else if (!read
                        && Stream.of(column, column + "?", names.get(0) + ".*").noneMatch(passedOver::contains)) {
                    unaccounted.add(column);
                }
            }

            assertThat(unaccounted).as("neither read nor in passed-over.txt").isEmpty();
            assertThat(readAfterAll).as("read, and still in passed-over.txt").isEmpty();
        }
    }

    /** The real connection or statement, which also notes the words of each query that goes through it. */
    private static <T> T recording(Class<T> type, T real, List<Set<String>> queries) {
        return type.cast(Proxy.newProxyInstance(
                CatalogColumnsTest.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("execute")) {
                        Tokens.split(Tokens.of((String) arguments[0]), ";")
                                .forEach(query -> queries.add(query.stream()
                                        .filter(Token::isName)
                                        .map(Token::value)
                                        .collect(toSet())));
                    }
                    Object result = method.invoke(real, arguments);
                    return result instanceof Statement statement
                            ? recording(Statement.class, statement, queries)
                            : result;
                }));
    }

    /** Each line is a catalog and its columns, or {@code *}. */
    private static Set<String> passedOver() throws IOException {
        try (InputStream list = requireNonNull(CatalogColumnsTest.class.getResourceAsStream("passed-over.txt"))) {
            return new String(list.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> List.of(line.split(" +", -1)))
                    .flatMap(words -> words.stream().skip(1).map(column -> words.get(0) + "." + column))
                    .collect(toSet());
        }
    }
}
