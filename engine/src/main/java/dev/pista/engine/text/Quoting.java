package dev.pista.engine.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;

/** The only place where users' names and text become SQL. */
public final class Quoting {
    /** PostgreSQL cuts every name to this many bytes. */
    public static final int MAX_NAME_BYTES = 63;

    private Quoting() {}

    /** The name that an option gives: the text itself, or what it holds if all of it is a name in double quotes. */
    public static String nameInOption(String text) {
        List<Token> tokens = text.startsWith("\"") ? Tokens.of(text) : List.of();
        return tokens.size() == 1 && tokens.get(0).type() == Token.Type.QUOTED_NAME
                ? tokens.get(0).value()
                : text;
    }

    /** A name as PostgreSQL's grammar needs it: quoted only when it has to be. */
    public static String quote(String name) {
        return isPlain(name) && !Keywords.isReserved(name) ? name : forceQuote(name);
    }

    /** A name as {@code quote_ident} writes it, which also quotes keywords such as {@code position}. */
    public static String quoteLikeServer(String name) {
        return Keywords.isColumnNameOnly(name) ? forceQuote(name) : quote(name);
    }

    public static String quoteAll(Collection<String> names) {
        return names.stream().map(Quoting::quote).collect(joining(", "));
    }

    /** A string constant that means the same whatever {@code standard_conforming_strings} and a file's line ends are. */
    public static String literal(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.indexOf('\\') < 0 && text.indexOf('\r') < 0
                ? quoted
                : "E" + quoted.replace("\\", "\\\\").replace("\r", "\\r");
    }

    /** A body between dollar quotes whose tag it does not hold. */
    public static String dollarQuoted(String body) {
        String tag = "$$";
        while ((body + tag).indexOf(tag) < body.length()) {
            tag = "$_" + tag.substring(1);
        }
        return tag + body + tag;
    }

    /** A {@code --} comment that stays one, whatever line breaks the text holds. */
    public static String comment(String text) {
        return "-- " + text.replace("\r", "\\r").replace("\n", "\\n");
    }

    /** The longest start of the name that fits, cut between characters. */
    public static String truncate(String name, int maxBytes) {
        if (name.length() * 3 <= maxBytes) {
            return name;
        }
        byte[] bytes = name.getBytes(UTF_8);
        if (bytes.length <= maxBytes) {
            return name;
        }
        int end = maxBytes;
        while (end > 0 && (bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8);
    }

    private static String forceQuote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static boolean isPlain(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (!((c >= 'a' && c <= 'z') || c == '_' || (i > 0 && c >= '0' && c <= '9'))) {
                return false;
            }
        }
        return !name.isEmpty();
    }
}
