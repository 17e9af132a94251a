package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerWarningsTest {
    @Test
    void aDatabaseThatHidesWarningsDoesNotHideThemFromAnApply(@TempDir Path folder) {
        try (TestDatabase database = TestPostgres.create("")) {
            database.execute("ALTER DATABASE " + database.target().database() + " SET client_min_messages = error");
            Shell shell = new Shell(folder);
            String file = shell.file("schema.sql", "-- pista:execute\nDO $$BEGIN RAISE WARNING 'mind'; END$$;");

            assertThat(shell.run("apply", "-c", database.connectionString(), file)
                            .ok()
                            .err())
                    .contains("warning: mind");
        }
    }
}
