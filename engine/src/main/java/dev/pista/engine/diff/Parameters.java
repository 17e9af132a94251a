package dev.pista.engine.diff;

import dev.pista.engine.schema.Options;
import dev.pista.engine.text.Booleans;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The server keeps a storage parameter as it was written, so one value has several spellings. */
public final class Parameters {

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
        Boolean truth = Booleans.read(value);
        if (truth != null) {
            return truth ? "1" : "0";
        }
        return NUMBER.matcher(lower).matches()
                ? new BigDecimal(lower).stripTrailingZeros().toPlainString()
                : lower;
    }
}
