package dev.pista.app.ui.controls;

import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.Words;
import java.util.Optional;

/** A kind of step that deserves a second look. */
public enum StepTally {
    DISCARDS_DATA("discard", "data", Tone.DANGER),
    REWRITES("rewrite", "a table", Tone.DANGER),
    BLOCKS_READS("block", "reads", Tone.DANGER),
    BLOCKS_WRITES("block", "writes", Tone.WARNING),
    /** Takes a blocking lock but reads no rows. Counted apart, or an online plan would look worse than a direct one. */
    BLOCKS_BRIEFLY("block", "briefly", Tone.WARNING);

    private final String verb;
    private final String object;
    private final Tone tone;

    StepTally(String verb, String object, Tone tone) {
        this.verb = verb;
        this.object = object;
        this.tone = tone;
    }

    /** Such as "2 block reads"; none if no step of the plan counts. */
    public Optional<Badge> badge(Plan plan) {
        long count = plan.steps().stream().filter(this::counts).count();
        return count == 0
                ? Optional.empty()
                : Optional.of(new Badge(Words.number(count) + " " + verb + (count == 1 ? "s " : " ") + object, tone));
    }

    public boolean counts(Step step) {
        Optional<LockMode> blocking = step.impact().strongestLock().filter(LockMode::blocksWrites);
        boolean brief = step.impact().heaviestWork() == Work.NONE;
        return switch (this) {
            case DISCARDS_DATA ->
                step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.DISCARDS_DATA);
            case REWRITES -> step.impact().heaviestWork() == Work.REWRITE;
            case BLOCKS_READS ->
                !brief && blocking.filter(LockMode::blocksReads).isPresent();
            case BLOCKS_WRITES ->
                !brief && blocking.filter(lock -> !lock.blocksReads()).isPresent();
            case BLOCKS_BRIEFLY -> brief && blocking.isPresent();
        };
    }
}
