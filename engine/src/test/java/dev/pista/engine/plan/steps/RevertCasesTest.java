package dev.pista.engine.plan.steps;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Puts the migration cases before the {@link RevertJudge}. */
class RevertCasesTest {
    @TestFactory
    Stream<DynamicTest> aRevertRestoresTheSchema() {
        return Mode.REVERT.tests();
    }
}
