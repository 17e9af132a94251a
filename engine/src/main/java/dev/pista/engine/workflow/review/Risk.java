package dev.pista.engine.workflow.review;

import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.TableSize;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How much a step gets in clients' way. The lock says whom it blocks, and the work and the table's size for how long.
 *
 * @param lock the strongest that is held meanwhile; null if there is none
 * @param longest the work that takes longest; null if no rows are read
 */
public record Risk(
        Level level, @Nullable LockMode lock, @Nullable Effect longest) implements Comparable<Risk> {
    public static final Risk NONE = new Risk(Level.NONE, null, null);

    /** From either of these sizes on, a rewrite or an index build lasts long enough for clients to notice. */
    public static final long LARGE_ROWS = 50_000;

    public static final long LARGE_BYTES = 10L << 20;

    private static final Comparator<Effect> BY_LENGTH = Comparator.comparing(
                    (Effect effect) -> Extent.of(effect.size()))
            .thenComparingLong(Risk::cost)
            .thenComparing(Effect::work);

    private static final Comparator<Risk> ORDER = Comparator.comparing(Risk::level)
            .thenComparing(risk -> risk.lock != null && risk.lock.blocksReads())
            .thenComparing(Risk::longest, Comparator.nullsFirst(BY_LENGTH))
            .thenComparing(Risk::lock, Comparator.nullsFirst(Comparator.naturalOrder()));

    /** Lowest first. */
    public enum Level {
        NONE("not blocking", "Blocks no query."),
        ONLINE("online", "Reads rows while queries and writes go on."),
        BRIEF("brief", "Blocks queries only while the catalog is changed."),
        LOW("low risk", "Blocks queries while it scans or rewrites a small or empty table."),
        UNKNOWN("unknown risk", "May block queries for long: the table's size is not known, or the SQL is your own."),
        HIGH("high risk", "Blocks queries while it scans or rewrites a large table.");

        private final String label;
        private final String meaning;

        Level(String label, String meaning) {
            this.label = label;
            this.meaning = meaning;
        }

        public String label() {
            return label;
        }

        /** In a sentence. */
        public String meaning() {
            return meaning;
        }
    }

    /** What the catalog's estimate says about a table, in the order of the worry that it gives. */
    public enum Extent {
        EMPTY,
        SMALL,
        UNKNOWN,
        LARGE;

        /** A table that was never analyzed may have any size, and so may one that has outgrown its estimate. */
        public static Extent of(@Nullable TableSize size) {
            if (size != null && (size.rows() >= LARGE_ROWS || size.bytes() >= LARGE_BYTES)) {
                return LARGE;
            }
            return size == null || size.partial() ? UNKNOWN : size.rows() == 0 ? EMPTY : SMALL;
        }
    }

    /** With the locks that the step still holds from earlier steps of its transaction. */
    public static Risk of(Step step) {
        if (step.role().isExecute()) {
            return new Risk(Level.UNKNOWN, null, null);
        }
        return of(step.impact().strongestLock().orElse(null), longest(step.impact().effects().stream()));
    }

    /** A lock that is held for as long as the work takes. */
    static Risk of(@Nullable LockMode lock, @Nullable Effect longest) {
        boolean blocks = lock != null && lock.blocksWrites();
        if (longest == null) {
            return new Risk(blocks ? Level.BRIEF : Level.NONE, lock, null);
        }
        Level level = switch (Extent.of(longest.size())) {
            case EMPTY, SMALL -> Level.LOW;
            case UNKNOWN -> Level.UNKNOWN;
            case LARGE -> Level.HIGH;
        };
        return new Risk(blocks ? level : Level.ONLINE, lock, longest);
    }

    static @Nullable Effect longest(Stream<Effect> effects) {
        return effects.filter(effect -> effect.work() != Work.NONE)
                .max(BY_LENGTH)
                .orElse(null);
    }

    public static Risk highest(Stream<Risk> risks) {
        return risks.max(ORDER).orElse(NONE);
    }

    /** Such as {@code ~300,000 rows, 35 MB}, {@code empty} or {@code size unknown}. */
    public static String describe(@Nullable TableSize size) {
        Extent extent = Extent.of(size);
        if (size == null || extent == Extent.UNKNOWN) {
            return "size unknown";
        }
        return extent == Extent.EMPTY
                ? "empty"
                : (size.partial() ? "over " : "~") + Words.count(size.rows(), "row") + ", " + Words.bytes(size.bytes());
    }

    public Work work() {
        return longest == null ? Work.NONE : longest.work();
    }

    /** A few words for a badge, such as {@code rewrite, 35 MB}, {@code scan, empty} or {@code brief lock}. */
    public String label() {
        if (longest == null) {
            return level == Level.UNKNOWN ? "locks unknown" : level == Level.BRIEF ? "brief lock" : "blocks nothing";
        }
        TableSize size = longest.size();
        String extent = size != null && Extent.of(size) == Extent.LARGE
                ? Words.bytes(size.bytes())
                : Extent.of(size) == Extent.SMALL ? "small" : describe(size);
        return (level == Level.ONLINE ? "online " : "") + longest.work().label() + ", " + extent;
    }

    /** Such as {@code Blocks reads and writes while it rewrites public.orders (~300,000 rows, 35 MB).} */
    public String sentence() {
        if (longest == null && level == Level.UNKNOWN) {
            return "The locks and the work of your own SQL are not known.";
        }
        String blocks = lock == null || !lock.blocksWrites()
                ? "Blocks nothing"
                : lock.blocksReads() ? "Blocks reads and writes" : "Blocks writes";
        if (longest == null) {
            return blocks + (level == Level.BRIEF ? " briefly." : ".");
        }
        String verb =
                longest.work() == Work.SCAN ? "scans" : longest.work() == Work.REWRITE ? "rewrites" : "may rewrite";
        return blocks + " while it " + verb + " " + longest.table() + " (" + describe(longest.size()) + ").";
    }

    @Override
    public int compareTo(Risk other) {
        return ORDER.compare(this, other);
    }

    /** Only for the order: a rewrite reads the table and writes it, and each index that is rebuilt reads it again. */
    private static long cost(Effect effect) {
        int passes = (effect.work() == Work.SCAN ? 1 : 2) + effect.indexesRebuilt();
        return effect.size() == null ? 0 : effect.size().bytes() * passes;
    }
}
