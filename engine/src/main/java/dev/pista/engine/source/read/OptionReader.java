package dev.pista.engine.source.read;

import dev.pista.engine.schema.Options;
import dev.pista.engine.text.grammar.SqlParser.ForeignOptionContext;
import dev.pista.engine.text.grammar.SqlParser.ForeignOptionsContext;
import dev.pista.engine.text.grammar.SqlParser.OptionChangeContext;
import dev.pista.engine.text.grammar.SqlParser.OptionContext;
import dev.pista.engine.text.grammar.SqlParser.OptionListContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads lists of options, and the clauses that change them. */
final class OptionReader {
    private OptionReader() {}

    static Options options(Source source, @Nullable OptionListContext node) {
        if (node == null) {
            return Options.NONE;
        }
        Map<String, String> values = new HashMap<>();
        for (OptionContext option : node.option()) {
            if (option.word() != null) {
                source.requireSymbol(Source.from(option.word()) - 1, "=");
            }
            String name = String.join(".", source.values(option.label())).toLowerCase(Locale.ROOT);
            values.put(name, option.word() == null ? "true" : source.value(option.word()));
        }
        // Old dumps still turn this off, and the server takes that without keeping it.
        values.remove("oids");
        return Options.of(values);
    }

    /** {@code SET (...)} or {@code RESET (...)} */
    static UnaryOperator<Options> change(Source source, OptionChangeContext node) {
        Map<String, String> given = options(source, node.optionList()).values();
        return node.RESET() != null ? change(Map.of(), given.keySet()) : change(given, Set.of());
    }

    static UnaryOperator<Options> change(Source source, ForeignOptionsContext node) {
        Map<String, String> set = new HashMap<>();
        Set<String> dropped = new HashSet<>();
        for (ForeignOptionContext option : node.foreignOption()) {
            if (option.string() == null) {
                dropped.add(source.value(option.label()));
            } else {
                set.put(source.value(option.label()), source.value(option.string()));
            }
        }
        return change(set, dropped);
    }

    static Options foreignOptions(Source source, @Nullable ForeignOptionsContext node) {
        return node == null ? Options.NONE : change(source, node).apply(Options.NONE);
    }

    static UnaryOperator<Options> change(Map<String, String> set, Set<String> removed) {
        return before -> {
            Map<String, String> values = new HashMap<>(before.values());
            values.keySet().removeAll(removed);
            values.putAll(set);
            return Options.of(values);
        };
    }
}
