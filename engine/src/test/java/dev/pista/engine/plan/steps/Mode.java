package dev.pista.engine.plan.steps;

import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;

/** The ways to take a database through a {@link MigrationCase}, each with PostgreSQL as the judge. */
enum Mode {
    /** The plan under the case's own options. */
    FORWARD,
    /** The same under {@code --online}. */
    ONLINE,
    /** The plan, and then its reverse. */
    REVERSE,
    /** A recorded run, whole or in part, and then its revert. */
    REVERT,
    /** Compare's sync, from a database that holds the end state. */
    SYNC;

    /** A mode that does not take every case takes one in so many. */
    private static final int SAMPLE = Boolean.getBoolean("matrix") ? 16 : 48;

    /** Judges one pair of schemas, in databases of its own. Every fault is an {@link AssertionError} that names the case. */
    void judge(MigrationCase migration) {
        try {
            switch (this) {
                case FORWARD -> ForwardJudge.judge(migration);
                case ONLINE -> ForwardJudge.judge(migration.with(PlanOptions.Switch.ONLINE));
                case REVERSE -> ReverseJudge.judge(migration);
                case REVERT -> RevertJudge.judge(migration);
                case SYNC -> SyncJudge.judge(migration);
            }
        } catch (SQLException | PistaException failure) {
            throw new AssertionError(migration.name() + "\n" + failure.getMessage(), failure);
        }
    }

    /** A test for each case file. One that the file excuses from this mode is skipped, with the file's reason. */
    Stream<DynamicTest> tests() {
        return MigrationCase.files().stream()
                .filter(this::hasSomethingToShow)
                .filter(this::isPicked)
                .map(migration -> DynamicTest.dynamicTest(migration.name(), () -> {
                    Assumptions.assumeTrue(TestPostgres.majorVersion() >= migration.minVersion());
                    Assumptions.assumeFalse(
                            migration.excuses().containsKey(this),
                            migration.excuses().get(this));
                    judge(migration);
                }));
    }

    /** The setting by which a case file says why it cannot run in this mode. */
    String excuseSetting() {
        return "no-" + name().toLowerCase(Locale.ROOT);
    }

    private boolean hasSomethingToShow(MigrationCase migration) {
        return this == FORWARD
                || (migration.expected() != MigrationCase.Expected.NO_CHANGES
                        && !(this == ONLINE && migration.options().has(PlanOptions.Switch.ONLINE)));
    }

    /** The sample goes by the name, so that a new case does not change it. The matrix, too, reverts only the sample. */
    private boolean isPicked(MigrationCase migration) {
        return this == FORWARD
                || (Boolean.getBoolean("matrix") && this != REVERT)
                || System.getProperty("case") != null
                || migration.name().hashCode() % SAMPLE == 0;
    }
}
