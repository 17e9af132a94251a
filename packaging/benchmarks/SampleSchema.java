import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The schema that the benchmarks work on. */
final class SampleSchema {
    private SampleSchema() {}

    static void create(Target target, int tables) throws SQLException {
        try (Connection connection = Connections.open(target, false, new Cancellation());
                Statement statement = connection.createStatement()) {
            for (int n = 0; n < tables; n++) {
                statement.execute(table(n));
            }
            statement.execute("ANALYZE");
        }
    }

    /** Runs a statement with the number of each table in turn. */
    static void inEveryTable(Target target, int tables, String format) throws SQLException {
        try (Connection connection = Connections.open(target, false, new Cancellation())) {
            for (int n = 0; n < tables; n++) {
                Connections.execute(connection, format.formatted(n));
            }
        }
    }

    static String tables(int count) {
        return IntStream.range(0, count).mapToObj(SampleSchema::table).collect(Collectors.joining());
    }

    /** Written as people write SQL, so that the server spells its defaults, checks and views another way. */
    static String table(int n) {
        String view = """
                CREATE VIEW v%1$d AS SELECT a.id, a.title, b.code FROM t%1$d a JOIN t%2$d b ON b.id = a.parent_id
                    WHERE a.state IN ('new', 'open');
                """;
        String table = """
                CREATE TABLE t%1$d (
                    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
                    parent_id bigint REFERENCES t%2$d (id),
                    code varchar(32) NOT NULL,
                    title text NOT NULL DEFAULT 'untitled %1$d',
                    state varchar(16) NOT NULL DEFAULT 'new' CHECK (state IN ('new', 'open', 'done%1$d')),
                    amount numeric(12, 2),
                    quantity int NOT NULL DEFAULT 0,
                    details jsonb NOT NULL DEFAULT '{}',
                    created_at timestamptz NOT NULL DEFAULT now(),
                    deleted_at timestamptz
                );
                CREATE INDEX t%1$d_parent_idx ON t%1$d (parent_id);
                CREATE UNIQUE INDEX t%1$d_code_idx ON t%1$d (code) WHERE deleted_at IS NULL;
                """;
        return (n % 10 == 1 ? table + view : table).formatted(n, Math.max(0, n - 1));
    }

    /** The tables, with one column added and another widened in every tenth. */
    static String changed(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> n % 10 == 5
                        ? table(n).replace("quantity int", "note text, quantity bigint")
                        : table(n))
                .collect(Collectors.joining());
    }

    /** A database of its own on the same server, with the {@link #linked} tables. */
    static Target createLinked(Target server, int tables) throws SQLException {
        Target target = server.withDatabase("linked" + tables);
        try (Connection connection = Connections.open(server, false, new Cancellation())) {
            Connections.execute(connection, "CREATE DATABASE " + target.database());
        }
        try (Connection connection = Connections.open(target, false, new Cancellation())) {
            for (String statement : linked(tables, false).split(";\n", -1)) {
                Connections.execute(connection, statement);
            }
        }
        return target;
    }

    /**
     * Tables that are tied together as an application's are: in modules of 25, where each references one of its own module,
     * one of any other, and the first table of all. With changes, every tenth has a column more and another widened.
     */
    static String linked(int count, boolean changed) {
        IntFunction<String> name = n -> "module%d_t%d".formatted(n / 25, n);
        String table = """
                CREATE TABLE %s (
                    id bigint PRIMARY KEY, parent_id bigint REFERENCES %s, related_id bigint REFERENCES %s,
                    author_id bigint REFERENCES %s, code varchar(32), title text, amount numeric(12, 2), details jsonb,
                    created_at timestamptz, %s
                );
                """;
        return IntStream.range(0, count)
                .mapToObj(n -> table.formatted(
                        name.apply(n),
                        name.apply(n / 25 * 25 + n % 25 / 3),
                        name.apply(7919 % (n + 1)),
                        name.apply(0),
                        changed && n % 10 == 5 ? "quantity bigint, note text" : "quantity int"))
                .collect(Collectors.joining());
    }
}
