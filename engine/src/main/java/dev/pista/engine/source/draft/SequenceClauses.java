package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.TypeRef;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The options that a statement gives a sequence.
 *
 * @param numbers by the option's first keyword in lower case; empty for {@code NO MINVALUE} and {@code NO MAXVALUE}
 * @param name what {@code SEQUENCE NAME} calls an identity's sequence
 */
public record SequenceClauses(
        @Nullable TypeRef type,
        Map<String, OptionalLong> numbers,
        @Nullable Boolean cycle,
        @Nullable Name name,
        @Nullable Boolean unlogged) {

    public SequenceClauses(
            @Nullable TypeRef type, Map<String, OptionalLong> numbers, @Nullable Boolean cycle, @Nullable Name name) {
        this(type, numbers, cycle, name, null);
    }

    public static final SequenceClauses NONE = new SequenceClauses(null, Map.of(), null, null);

    /** The options of a new sequence, which is of this type unless the clauses name one. */
    public SequenceOptions create(TypeRef usual) {
        SequenceOptions defaults = SequenceOptions.defaults(integerType(usual), number("increment", 1, 1));
        long min = number("minvalue", defaults.min(), defaults.min());
        long max = number("maxvalue", defaults.max(), defaults.max());
        long start = defaults.increment() > 0 ? min : max;
        return applyTo(new SequenceOptions(defaults.type(), start, defaults.increment(), min, max, 1, false));
    }

    public SequenceOptions applyTo(SequenceOptions before) {
        SequenceOptions old = before.retyped(integerType(before.type()));
        long increment = number("increment", old.increment(), 1);
        SequenceOptions defaults = SequenceOptions.defaults(old.type(), increment);
        SequenceOptions options = new SequenceOptions(
                old.type(),
                number("start", old.start(), 1),
                increment,
                number("minvalue", old.min(), defaults.min()),
                number("maxvalue", old.max(), defaults.max()),
                number("cache", old.cache(), 1),
                cycle != null ? cycle : old.cycle());
        if (increment == 0) {
            throw new Mistake("INCREMENT must not be zero");
        } else if (options.start() < options.min() || options.start() > options.max()) {
            throw new Mistake("START value " + options.start() + " is not between MINVALUE " + options.min()
                    + " and MAXVALUE " + options.max());
        }
        return options;
    }

    private TypeRef integerType(TypeRef usual) {
        TypeRef chosen = type != null ? type : usual;
        if (!chosen.isBuiltIn("bigint") && !chosen.isBuiltIn("integer") && !chosen.isBuiltIn("smallint")) {
            throw new Mistake("a sequence or identity must be smallint, integer or bigint, not " + chosen);
        }
        return chosen;
    }

    private long number(String option, long ifAbsent, long ifReset) {
        OptionalLong given = numbers.get(option);
        return given == null ? ifAbsent : given.orElse(ifReset);
    }
}
