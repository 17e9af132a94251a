package dev.pista.engine.plan.steps;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Puts each file under {@code cases/} before the {@link ForwardJudge}. {@code -Dcase=REGEX} picks cases by {@code folder/name}. */
class MigrationCasesTest {
    @TestFactory
    Stream<DynamicTest> planReachesTheSchemaAsAnnounced() {
        return Mode.FORWARD.tests();
    }
}
