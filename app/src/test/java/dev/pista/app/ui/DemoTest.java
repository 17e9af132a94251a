package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.testing.Eventually;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DemoTest extends EditingTestBase {
    @Test
    void theDemoShowsBothWaitsAndLeavesNothingBehind() {
        onFx(() -> workbench().startDemo());
        Eventually.until(
                "the demo", () -> fromFx(() -> workspace().projectProperty().get() != null));
        assertThat(awaitPlan().steps()).hasSize(5);

        cancelBehind("Rival Apply", "A rival apply holds the lock", "Waiting for another apply");
        cancelBehind("Long Transaction", "A long transaction holds", "is waiting for a lock on public.");

        Path folder = fromFx(() -> workspace().projectProperty().get().folder());
        Target server = fromFx(() -> workspace().targetProperty().get().target());
        run("Quit");
        Eventually.until("the demo's folder to go", () -> Files.notExists(folder.getParent()));
        assertThatThrownBy(() -> Connections.open(server, true, new Cancellation()))
                .hasMessageContaining("refused");
    }

    private void cancelBehind(String rival, String inPlace, String wait) {
        run("Start a " + rival);
        awaitText(inPlace);
        pressButton("Apply to staging");
        awaitText(wait);
        pressButton("Cancel apply");
        awaitText("Cancelled\nNothing was changed");
        run("End the " + rival);
        await("the rival to go", () -> !visibleText().contains(inPlace));
    }
}
