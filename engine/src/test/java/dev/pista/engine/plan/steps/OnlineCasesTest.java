package dev.pista.engine.plan.steps;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Puts the migration cases before the {@link ForwardJudge}, under {@code --online}. */
class OnlineCasesTest {
    @TestFactory
    Stream<DynamicTest> onlinePlanReachesTheSchemaAsAnnounced() {
        return Mode.ONLINE.tests();
    }
}
