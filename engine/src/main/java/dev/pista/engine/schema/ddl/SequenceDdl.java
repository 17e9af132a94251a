package dev.pista.engine.schema.ddl;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.SequenceOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sequences and their options. */
public final class SequenceDdl {
    private SequenceDdl() {}

    public static String create(Sequence sequence) {
        SequenceOptions options = sequence.options();
        return "CREATE " + (sequence.unlogged() ? "UNLOGGED " : "") + "SEQUENCE " + sequence.name()
                + "\n    AS " + options.type() + "\n    START WITH " + options.start() + "\n    INCREMENT BY "
                + options.increment()
                + "\n    MINVALUE " + options.min() + "\n    MAXVALUE " + options.max() + "\n    CACHE "
                + options.cache()
                + (options.cycle() ? "\n    CYCLE" : "") + ";";
    }

    public static String ownedBy(Name sequence, @Nullable ObjectId column) {
        return "ALTER SEQUENCE " + sequence + " OWNED BY " + (column == null ? "NONE" : column.label()) + ";";
    }

    /** The clauses of {@code ALTER SEQUENCE} that lead from some options to others. */
    public static List<String> changes(SequenceOptions before, SequenceOptions after) {
        SequenceOptions retyped = before.retyped(after.type());
        List<String> clauses = new ArrayList<>();
        addIf(clauses, !before.type().equals(after.type()), "AS " + after.type());
        addIf(clauses, retyped.increment() != after.increment(), "INCREMENT BY " + after.increment());
        addIf(clauses, retyped.min() != after.min(), "MINVALUE " + after.min());
        addIf(clauses, retyped.max() != after.max(), "MAXVALUE " + after.max());
        addIf(clauses, retyped.start() != after.start(), "START WITH " + after.start());
        addIf(clauses, retyped.cache() != after.cache(), "CACHE " + after.cache());
        addIf(clauses, retyped.cycle() != after.cycle(), after.cycle() ? "CYCLE" : "NO CYCLE");
        return clauses;
    }

    static List<String> nonDefaults(SequenceOptions options) {
        SequenceOptions defaults = SequenceOptions.defaults(options.type(), options.increment());
        List<String> clauses = new ArrayList<>();
        addIf(
                clauses,
                options.start() != (options.increment() > 0 ? options.min() : options.max()),
                "START WITH " + options.start());
        addIf(clauses, options.increment() != 1, "INCREMENT BY " + options.increment());
        addIf(clauses, options.min() != defaults.min(), "MINVALUE " + options.min());
        addIf(clauses, options.max() != defaults.max(), "MAXVALUE " + options.max());
        addIf(clauses, options.cache() != 1, "CACHE " + options.cache());
        addIf(clauses, options.cycle(), "CYCLE");
        return clauses;
    }

    private static void addIf(List<String> clauses, boolean needed, String clause) {
        if (needed) {
            clauses.add(clause);
        }
    }
}
