package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.testing.CaseFile;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Applies each file under {@code defaults/} with no option but its own. A file opens with what must hold. Its sections
 * are {@code before}, {@code after} (the schema file), {@code included} ({@code parts/included.sql}) and {@code check},
 * a query that must be true however the apply ends. Its settings are {@code args}, {@code role}, {@code min-version},
 * {@code expect} ({@code applied} or {@code refused}), and {@code mentions}, the words that the output must hold.
 */
class SafeDefaultsTest {
    private static final String ROLES =
            "DO $$BEGIN CREATE ROLE app; CREATE ROLE own; EXCEPTION WHEN duplicate_object THEN END$$";

    @TestFactory
    Stream<DynamicTest> applyKeepsValuesRowsAndClientsSafe(@TempDir Path folder) {
        return CaseFile.matching(SafeDefaultsTest.class, "/defaults").stream()
                .map(file -> DynamicTest.dynamicTest(file.name(), () -> run(file, folder.resolve(file.name()))));
    }

    private static void run(CaseFile file, Path folder) throws SQLException {
        Assumptions.assumeTrue(TestPostgres.majorVersion() >= Integer.parseInt(file.get("min-version", "0")));
        try (TestDatabase database = TestPostgres.create(ROLES)) {
            database.execute(file.get("before", ""));
            Shell shell = new Shell(folder).set("PISTA_CONN_STR", database.connectionString());
            if (!file.get("role", "").isEmpty()) {
                Target target = database.targetAs(file.get("role", ""));
                shell.set("PISTA_CONN_STR", new TestDatabase(target).connectionString());
            }
            shell.file("parts/included.sql", file.get("included", ""));
            List<String> command = new ArrayList<>(List.of("apply", shell.file("schema.sql", file.get("after", ""))));
            command.addAll(words(file.get("args", "")));

            Shell.Result result = shell.run(command.toArray(String[]::new));

            String output = result.out() + result.err();
            assertThat(result.code() == 0 ? "applied" : "refused").as(output).isEqualTo(file.get("expect", ""));
            words(file.get("mentions", "")).forEach(word -> assertThat(output).contains(word));
            assertThat(lastAnswer(database, file.get("check", ""))).as(output).isTrue();
        }
    }

    private static boolean lastAnswer(TestDatabase database, String script) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            boolean answer = false;
            for (boolean rows = statement.execute(script);
                    rows || statement.getUpdateCount() >= 0;
                    rows = statement.getMoreResults()) {
                if (rows) {
                    answer = statement.getResultSet().next()
                            && statement.getResultSet().getBoolean(1);
                }
            }
            return answer;
        }
    }

    private static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
    }
}
