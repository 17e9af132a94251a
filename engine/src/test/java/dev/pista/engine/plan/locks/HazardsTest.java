package dev.pista.engine.plan.locks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Hazard;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HazardsTest {
    private static final String BEFORE = """
            CREATE TABLE owners (id integer PRIMARY KEY);
            CREATE TABLE items (owner integer, v integer);
            CREATE TABLE events (id integer) PARTITION BY RANGE (id);
            CREATE TABLE events_all PARTITION OF events DEFAULT;
            """;

    private static Optional<Hazards.Refusal> refused(String after, Hazard... option) {
        try (TestDatabase database = TestPostgres.create(BEFORE);
                PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
            Declarations declarations = session.declarations(Plans.parse(after));
            Plan plan = session.plan(declarations, Plans.options());
            assertThat(plan.steps()).isNotEmpty();
            return Hazards.refused(
                    plan, List.of(option), declarations, session.snapshot().schema());
        }
    }

    @Test
    void aBriefLockIsNoHazard() {
        assertThat(refused(BEFORE.replace("v integer", "v integer, w text"), Hazard.values()))
                .isEmpty();
    }

    @Test
    void theOptionMatchesWorkAndWhatItBlocks() {
        String indexed = BEFORE + "CREATE INDEX ON items (v);";

        assertThat(refused(indexed, Hazard.REWRITE, Hazard.BLOCKS_READS)).isEmpty();
        assertThat(refused(indexed, Hazard.REWRITE, Hazard.BLOCKS_WRITES).map(Hazards.Refusal::message))
                .contains("1 statement refused by --refuse-hazard=rewrite,blocks-writes");
    }

    @Test
    void theDirectiveCoversIncomingKeysButNoOtherTable() {
        String after = "-- pista:refuse-hazard scan\n"
                + BEFORE.replace("owner integer", "owner integer REFERENCES owners")
                        .replace("v integer", "v bigint");

        assertThat(refused(after).map(Hazards.Refusal::message))
                .contains("1 statement refused by -- pista:refuse-hazard");
        assertThat(refused(after, Hazard.REWRITE).map(Hazards.Refusal::message))
                .contains("2 statements refused by --refuse-hazard=rewrite and -- pista:refuse-hazard");
    }

    @Test
    void theDirectiveOfAPartitionCoversStatementsOnItsParent() {
        String after = BEFORE.replace(
                        "CREATE TABLE events_all", "-- pista:refuse-hazard blocks-writes\nCREATE TABLE events_all")
                + "CREATE INDEX ON events (id);";

        assertThat(refused(after).map(Hazards.Refusal::steps)).contains(List.of(0));
    }
}
