package dev.pista.engine.source.psql;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.text.Booleans;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The variables of a psql session. One that is set by means that are not followed is an error only where it is used. */
public final class PsqlVariables {
    /** {@code :name}, {@code :'name'}, {@code :"name"} or <code>:{?name}</code> */
    static final Pattern REFERENCE = Pattern.compile(
            ":(?:([\\w\\P{ASCII}]++)|'([\\w\\P{ASCII}]++)'|\"([\\w\\P{ASCII}]++)\"|\\{\\?([\\w\\P{ASCII}]++)})");

    /** Values that refer to each other can double with each line. */
    static final int LONGEST_VALUE = 1 << 20;

    private static final String SET_BY_PSQL =
            "DBNAME USER HOST PORT ENCODING VERSION VERSION_NAME VERSION_NUM SERVER_VERSION_NAME SERVER_VERSION_NUM ERROR SQLSTATE ROW_COUNT";

    /** Either its text, or why that is not known. */
    private record Value(@Nullable String text, String whyUnknown, boolean surelySet) {}

    private final Map<String, Value> values = new HashMap<>();
    private Value others = unset();

    PsqlVariables() {
        for (String name : SET_BY_PSQL.split(" ", -1)) {
            values.put(name, new Value(null, "depends on psql's connection", true));
        }
    }

    private static Value unset() {
        return new Value(null, "", false);
    }

    /** A null text takes the variable away. */
    public void set(String name, @Nullable String text) {
        if (text != null && text.length() > LONGEST_VALUE) {
            throw new PistaException("the value of the psql variable " + name + " is longer than the limit of 1 MB");
        }
        values.put(name, text == null ? unset() : new Value(text, "", true));
    }

    /** Notes that a variable gets its value from something that is not run. */
    void setUnknown(String name, String source, boolean surelySet) {
        values.put(name, new Value(null, "comes from " + source, surelySet));
    }

    /** Notes what a query may set when it ends in {@code \gset} and is not run. */
    public void setFromUnknownResult(String query, String prefix) {
        List<Token> tokens = Tokens.of(query);
        for (int i = 1; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            Token before = tokens.get(i - 1);
            if (token.isName() && !before.is("from")) {
                setUnknown(prefix + token.value(), "\\gset", false);
            } else if (token.is("*") && (before.is("select") || before.is(",") || before.is("."))) {
                others = new Value(null, "may come from \\gset", false);
            }
        }
    }

    public boolean isOff(String name) {
        String text = values.getOrDefault(name, others).text();
        return text != null && Boolean.FALSE.equals(Booleans.read(text));
    }

    boolean mayBeSet(Matcher reference) {
        return values.containsKey(name(reference)) && !unset().equals(values.get(name(reference)));
    }

    /** What a reference stands for. It is an error if that cannot be known. */
    String replacement(Matcher reference) {
        String name = name(reference);
        Value value = values.getOrDefault(name, others);
        if (reference.group(4) != null
                && (value.surelySet() || value.whyUnknown().isEmpty())) {
            return value.surelySet() ? "TRUE" : "FALSE";
        }
        String text = value.text();
        if (text == null) {
            throw new PistaException("the psql variable " + name + " "
                    + (value.whyUnknown().isEmpty() ? "is not set" : value.whyUnknown() + ", so its value is not known")
                    + "; give it a value with \\set, or write the value out");
        }
        return reference.group(2) != null
                ? literal(text)
                : reference.group(3) != null ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }

    /** Equal for as long as no variable has another value. */
    Object state() {
        return Map.copyOf(values);
    }

    static String name(Matcher reference) {
        return IntStream.rangeClosed(1, 4)
                .mapToObj(reference::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
    }
}
