package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Step;
import dev.pista.engine.testing.Eventually;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class DemoTest extends EditingTestBase {
    @Test
    void theDemoShowsItsClientsAndBothWaitsAndLeavesNothingBehind() throws SQLException {
        onFx(() -> workbench().startDemo());
        Eventually.until(
                "the demo", () -> fromFx(() -> workspace().projectProperty().get() != null));
        assertThat(awaitPlan().steps())
                .map(Step::sql)
                .anyMatch(sql -> sql.contains("orders ALTER COLUMN id SET DATA TYPE bigint"))
                .anyMatch(sql -> sql.startsWith("CREATE INDEX CONCURRENTLY"));

        run("Start Client Traffic");
        awaitText("Clients of Demo staging");
        awaitText("no errors");
        Target staging = fromFx(() -> workspace().targetProperty().get().target());
        try (Connection blocker = Connections.open(staging, false, new Cancellation())) {
            Connections.execute(blocker, "BEGIN; LOCK TABLE orders");
            await(
                    "a stall in the chart",
                    () -> !inState(".traffic-chart > Region", "stalled").isEmpty());
        }
        run("Stop Client Traffic");
        await("the chart to go", () -> !visibleText().contains("Clients of"));

        cancelBehind("Rival Apply", "A rival apply holds the lock", "Waiting for another apply");
        cancelBehind("Long Transaction", "A long transaction holds", "is waiting for a lock on public.");

        run("Environments");
        awaitText("shop_tenants/tenant_cedar");
        awaitText("5 tenants");

        Path folder = fromFx(() -> workspace().projectProperty().get().folder());
        Target server = fromFx(() -> workspace().targetProperty().get().target());
        assertThat(fromFx(() -> shell().services().settings().get().recent()))
                .as("what a kill would leave")
                .isEmpty();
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
