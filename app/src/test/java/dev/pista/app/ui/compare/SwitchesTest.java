package dev.pista.app.ui.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.PasswordSource;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.app.ui.services.Errors;
import dev.pista.app.ui.services.JsonStore;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.workflow.sync.Hiding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SwitchesTest {
    @Test
    void version1IsReadAndItsPairsHoldInBothDirections(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("compare.json"), """
                {"version": 1, "hidden": ["OWNER", "GRANTS"], "names": ["audit.*"],
                 "pairings": [{"source": "connection a", "target": "connection b", "schemas": {"draft": "live"}}]}""");
        Switches read = new JsonStore<>(
                        file,
                        Switches.VERSION,
                        Switches.class,
                        Switches.DEFAULTS,
                        new Errors(folder.resolve("errors.log")))
                .read();
        assertThat(read.hiding()).isEqualTo(new Hiding(Set.of(Aspect.OWNER, Aspect.GRANTS), List.of("audit.*")));
        assertThat(read.pairs(side("a"), side("b")).pairs()).isEqualTo(Map.of("draft", "live"));
        assertThat(read.pairs(side("b"), side("a")).pairs()).isEqualTo(Map.of("live", "draft"));
        assertThat(read.pairs(side("a"), side("c"))).isEqualTo(SchemaMap.NONE);
        assertThat(read.withPairs(side("b"), side("a"), SchemaMap.NONE).pairings())
                .isEmpty();
    }

    private static SideChoice side(String id) {
        return new SideChoice.Database(
                new SavedConnection(id, id, Environment.STAGING, "", PasswordSource.LIKE_PSQL, "", false, false));
    }
}
