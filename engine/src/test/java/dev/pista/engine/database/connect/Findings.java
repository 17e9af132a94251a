package dev.pista.engine.database.connect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.ConnectionTest.Finding;
import dev.pista.engine.database.connect.ConnectionTest.Layer;
import dev.pista.engine.database.connect.ConnectionTest.Verdict;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Assertions on how far a target can be reached. */
final class Findings {
    private Findings() {}

    static List<Finding> of(Target target) {
        return ConnectionTest.run(target, new Cancellation());
    }

    static void assertFails(Target target, Layer layer, String words) {
        assertThat(of(target)).last().satisfies(finding -> {
            assertThat(finding.message()).contains(words);
            assertThat(finding.layer()).isEqualTo(layer);
            assertThat(finding.verdict()).isEqualTo(Verdict.FAILED);
        });
    }

    static String ask(Target target, String query) {
        try (Connection connection = Connections.open(target, false, new Cancellation())) {
            return Connections.value(connection, query);
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }
}
