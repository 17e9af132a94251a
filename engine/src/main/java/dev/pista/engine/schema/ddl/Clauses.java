package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static dev.pista.engine.text.Quoting.quoteAll;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Small pieces that several statements share. */
public final class Clauses {
    private Clauses() {}

    /** {@code a='1', b='2'} */
    public static String parameters(Options options) {
        return options.values().entrySet().stream()
                .map(option -> parameterName(option.getKey()) + "=" + literal(option.getValue()))
                .collect(joining(", "));
    }

    /** The {@code SET (...)} and {@code RESET (...)} clauses that lead from some parameters to others. */
    public static List<String> parameterChanges(Options before, Options after) {
        Map<String, String> changed = new TreeMap<>(after.values());
        changed.entrySet().removeAll(before.values().entrySet());
        String reset = before.values().keySet().stream()
                .filter(name -> after.get(name) == null)
                .map(Clauses::parameterName)
                .collect(joining(", "));
        List<String> clauses = new ArrayList<>();
        if (!changed.isEmpty()) {
            clauses.add("SET (" + parameters(Options.of(changed)) + ")");
        }
        if (!reset.isEmpty()) {
            clauses.add("RESET (" + reset + ")");
        }
        return clauses;
    }

    /** The {@code OPTIONS (...)} of a foreign object; from {@link Options#NONE}, also the form that creates them. */
    public static String foreignOptions(Options before, Options after) {
        StringJoiner changes = new StringJoiner(", ", "OPTIONS (", ")");
        after.values().forEach((name, value) -> {
            if (!value.equals(before.get(name))) {
                changes.add((before.get(name) == null ? "" : "SET ") + quote(name) + " " + literal(value));
            }
        });
        before.values().keySet().stream()
                .filter(name -> after.get(name) == null)
                .forEach(name -> changes.add("DROP " + quote(name)));
        return changes.toString();
    }

    public static String collate(@Nullable Name collation) {
        return collation == null ? "" : " COLLATE " + collation;
    }

    public static String role(String role) {
        return role.equals(Grant.PUBLIC) ? "PUBLIC" : quote(role);
    }

    /** The {@code WITH (...)} clause behind a separator, or nothing. */
    static String with(String separator, Options options) {
        return options.isEmpty() ? "" : separator + "WITH (" + parameters(options) + ")";
    }

    /** A name behind its keywords, or nothing. */
    static String named(String keywords, @Nullable String name) {
        return name == null ? "" : keywords + " " + quote(name);
    }

    /** Names in parentheses behind a prefix, or nothing. */
    static String names(String prefix, List<String> names) {
        return names.isEmpty() ? "" : prefix + "(" + quoteAll(names) + ")";
    }

    /** One element to a line, in parentheses. */
    static String block(List<String> elements) {
        return elements.isEmpty() ? "(\n)" : "(\n    " + String.join(",\n    ", elements) + "\n)";
    }

    private static String parameterName(String name) {
        return Arrays.stream(name.split("\\.", 2)).map(Quoting::quote).collect(joining("."));
    }
}
