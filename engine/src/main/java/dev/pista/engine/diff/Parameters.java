package dev.pista.engine.diff;

import dev.pista.engine.model.Options;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The server keeps a storage parameter as it was written, so one value has several spellings. */
public final class Parameters {
    private static final Set<String> ON = Set.of("true", "on", "yes", "t", "y", "1");
    private static final Set<String> OFF = Set.of("false", "off", "no", "f", "n", "0");
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");

    private Parameters() {}

    /** The wanted parameters, each in the current spelling where it has the same value. */
    static Options spelledLike(Options current, Options wanted) {
        if (current.isEmpty() || wanted.isEmpty()) {
            return wanted;
        }
        Map<String, String> values = new TreeMap<>(wanted.values());
        values.replaceAll((name, value) -> {
            String existing = current.get(name);
            return existing != null && meaning(existing).equals(meaning(value)) ? existing : value;
        });
        return Options.of(values);
    }

    static Options withoutToast(Options parameters) {
        if (parameters.isEmpty()) {
            return parameters;
        }
        Map<String, String> values = new TreeMap<>(parameters.values());
        values.keySet().removeIf(name -> name.startsWith("toast."));
        return Options.of(values);
    }

    public static boolean same(Options current, Options wanted) {
        return current.equals(spelledLike(current, wanted));
    }

    private static String meaning(String value) {
        String lower = value.toLowerCase(Locale.ROOT);
        if (ON.contains(lower) || OFF.contains(lower)) {
            return ON.contains(lower) ? "1" : "0";
        }
        return NUMBER.matcher(lower).matches()
                ? new BigDecimal(lower).stripTrailingZeros().toPlainString()
                : lower;
    }
}
