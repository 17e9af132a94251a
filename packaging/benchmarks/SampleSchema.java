import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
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
}
