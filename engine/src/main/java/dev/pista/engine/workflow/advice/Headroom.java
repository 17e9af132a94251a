package dev.pista.engine.workflow.advice;

import dev.pista.engine.database.catalog.SequenceUsage;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.TypeRef;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * A column, or a sequence that feeds none, that has used three quarters of its numbers.
 *
 * @param widens whether {@code bigint} would give it more
 */
record Headroom(ObjectId subject, String message, boolean widens) {
    private static final int PERCENT = 75;
    private static final int BIGINT_DIGITS = 19;

    static List<Headroom> runningOut(SequenceUsage sequence, long last) {
        SequenceOptions options = sequence.options();
        boolean rising = options.increment() > 0;
        long ownEnd = rising ? options.max() : options.min();
        List<SequenceUsage.Holder> direct =
                sequence.holders().stream().filter(SequenceUsage.Holder::direct).toList();
        boolean onlyInherited = direct.stream().allMatch(SequenceUsage.Holder::inherited);
        long keyEnd = direct.stream()
                .map(holder -> nearer(ownEnd, end(holder.type(), rising), rising))
                .reduce(rising ? Math::max : Math::min)
                .orElse(ownEnd);
        List<Headroom> found = new ArrayList<>();
        if (direct.isEmpty() && !options.cycle() && percent(options, last, ownEnd) >= PERCENT) {
            found.add(new Headroom(
                    ObjectId.of(Kind.SEQUENCE, sequence.name()),
                    "it " + used(options, last, ownEnd, "its limit"),
                    false));
        }
        for (SequenceUsage.Holder holder : sequence.holders()) {
            long typeEnd = end(holder.type(), rising);
            long end = nearer(ownEnd, typeEnd, rising);
            // A reference that is as wide as its key, and a partition's column, run out with that key.
            boolean own =
                    holder.direct() ? !holder.inherited() || onlyInherited : nearer(keyEnd, end, rising) != keyEnd;
            boolean wraps = options.cycle() && end == ownEnd;
            if (own && !wraps && percent(options, last, end) >= PERCENT) {
                String limit =
                        end == typeEnd ? "the limit of " + holder.type() : "the limit of sequence " + sequence.name();
                boolean widens = end == end(TypeRef.builtIn("integer"), rising)
                        || end == end(TypeRef.builtIn("smallint"), rising);
                found.add(new Headroom(
                        holder.column(),
                        (holder.direct() ? "it " : "the key that it references ") + used(options, last, end, limit),
                        widens));
            }
        }
        return found;
    }

    private static String used(SequenceOptions options, long last, long end, String limit) {
        return "is at " + Words.number(last) + ", which is " + percent(options, last, end) + "% of " + limit + " ("
                + Words.number(end) + ")";
    }

    /** Counted from zero, unless the sequence has a range that starts elsewhere or begins on the other side of zero. */
    private static long percent(SequenceOptions options, long last, long end) {
        long origin = options.increment() > 0
                ? options.min() > 1 ? options.min() : Math.min(0, options.start())
                : options.max() < -1 ? options.max() : Math.max(0, options.start());
        BigInteger span = BigInteger.valueOf(end).subtract(BigInteger.valueOf(origin));
        BigInteger used = BigInteger.valueOf(last).subtract(BigInteger.valueOf(origin));
        return span.signum() != Long.signum(options.increment())
                ? 100
                : used.multiply(BigInteger.valueOf(100))
                        .divide(span)
                        .min(BigInteger.valueOf(100))
                        .longValue();
    }

    private static long nearer(long one, long other, boolean rising) {
        return rising ? Math.min(one, other) : Math.max(one, other);
    }

    /** The last whole number that a type holds, or the last of all if it is not a number or has no limit. */
    private static long end(TypeRef type, boolean rising) {
        int digits = type.modifierNumber(0, BIGINT_DIGITS) - type.modifierNumber(1, 0);
        if (type.isBuiltIn("numeric") && digits < BIGINT_DIGITS) {
            long largest = BigInteger.TEN.pow(Math.max(0, digits)).longValueExact() - 1;
            return rising ? largest : -largest;
        }
        return rising
                ? SequenceOptions.defaults(type, 1).max()
                : SequenceOptions.defaults(type, -1).min();
    }
}
