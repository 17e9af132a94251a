package dev.pista.engine.workflow.project;

import dev.pista.engine.schema.ScopeFilter;
import dev.pista.engine.text.Durations;
import dev.pista.engine.text.PistaException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Checks the text of an option's value, wherever it was written. A bad one is a {@link PistaException}. */
public final class ConfigValues {
    private ConfigValues() {}

    /**
     * The values in one flag or variable. Lists are split at commas and pairs at semicolons, except after a backslash
     * or inside a {@code /regex/} or a schema's quoted name.
     */
    public static List<String> split(ConfigKey key, String text) {
        if (!key.type().takesMany() || key.type() == ConfigKey.Type.PATHS) {
            return List.of(text);
        }
        char separator = key.type() == ConfigKey.Type.PAIRS ? ';' : ',';
        List<String> values = new ArrayList<>();
        StringBuilder value = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\\' && i + 1 < text.length() && text.charAt(i + 1) == separator) {
                value.append(text.charAt(++i));
            } else if (c != separator
                    || (key.type() == ConfigKey.Type.PATTERNS && isOpenRegex(value, text, i))
                    || (key == ConfigKey.SCHEMAS && isOpenName(value))) {
                value.append(c);
            } else {
                values.add(value.toString());
                value.setLength(0);
            }
        }
        if (!value.isEmpty()) {
            values.add(value.toString());
        }
        return values;
    }

    private static boolean isOpenRegex(StringBuilder value, String text, int at) {
        String start = value.toString().strip();
        return start.startsWith("/") && (start.length() == 1 || !start.endsWith("/")) && text.indexOf('/', at) > 0;
    }

    private static boolean isOpenName(StringBuilder value) {
        return value.toString().strip().startsWith("\"")
                && value.chars().filter(c -> c == '"').count() % 2 == 1;
    }

    /** The value as a {@link Config} keeps it. */
    static String check(ConfigKey key, String text) {
        return switch (key.type()) {
            case SWITCH -> Boolean.toString(isTrue(text.strip()));
            case TEXT -> choice(key, text);
            case LIST -> choice(key, notEmpty(text.strip()));
            case PATH, PATHS -> path(text);
            case NUMBER -> number(key, text.strip());
            case DURATION -> {
                Durations.parse(text.strip());
                yield text.strip();
            }
            case PATTERNS -> {
                ScopeFilter.pattern(notEmpty(text.strip()));
                yield text.strip();
            }
            case PAIRS -> text.strip();
        };
    }

    static boolean isTrue(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1", "yes", "on" -> true;
            case "false", "0", "no", "off" -> false;
            default -> throw new PistaException("expected true or false but got \"" + text + "\"");
        };
    }

    private static String choice(ConfigKey key, String text) {
        if (!key.choices().isEmpty() && !key.choices().contains(text)) {
            throw new PistaException(
                    "must be one of " + String.join(", ", key.choices()) + " but got \"" + text + "\"");
        }
        return text;
    }

    private static String notEmpty(String text) {
        if (text.isEmpty()) {
            throw new PistaException("a value in the list is empty");
        }
        return text;
    }

    private static String path(String text) {
        try {
            return Path.of(text).toString();
        } catch (InvalidPathException e) {
            throw new PistaException("not a path: " + e.getMessage(), e);
        }
    }

    private static String number(ConfigKey key, String text) {
        try {
            if (Integer.parseInt(text) < 0) {
                throw new PistaException("must not be negative: " + text);
            } else if (key == ConfigKey.JOBS && Integer.parseInt(text) == 0) {
                throw new PistaException("must be at least 1");
            }
            return text;
        } catch (NumberFormatException e) {
            throw new PistaException("expected a whole number but got \"" + text + "\"", e);
        }
    }
}
