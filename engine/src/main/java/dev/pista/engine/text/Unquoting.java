package dev.pista.engine.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the quotes and escapes off a string or name. A bad escape is an {@link IllegalArgumentException}. */
final class Unquoting {
    private static final Pattern BYTE_ESCAPE = Pattern.compile("\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2}))");
    private static final Pattern CHAR_ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|U(\\p{XDigit}{8})|([^uU]))");
    private static final Pattern ESCAPE_CLAUSE = Pattern.compile("(?i)(?<=['\"])\\s*uescape\\s*'(.)'$");

    private Unquoting() {}

    static String of(String token) {
        return switch (token.charAt(0)) {
            case '$' -> {
                int tag = token.indexOf('$', 1) + 1;
                yield token.substring(tag, token.length() - tag);
            }
            case 'e', 'E' -> backslashEscapes(inside(token.substring(1), true));
            case 'n', 'N' -> inside(token.substring(1), false);
            case 'u', 'U' -> unicodeEscapes(token.substring(2));
            default -> inside(token, false);
        };
    }

    /** What stands between the quotes, of all the parts of a continued string. */
    private static String inside(String quoted, boolean backslashes) {
        char quote = quoted.charAt(0);
        StringBuilder text = new StringBuilder(quoted.length());
        int at = 1;
        while (at < quoted.length() - 1) {
            char c = quoted.charAt(at++);
            if (c == '\\' && backslashes) {
                text.append(c).append(quoted.charAt(at++));
            } else if (c != quote) {
                text.append(c);
            } else if (quoted.charAt(at) == quote) {
                text.append(quoted.charAt(at++));
            } else {
                at = nextPart(quoted, at) + 1;
            }
        }
        return text.toString();
    }

    /** The quote that opens the next part of a continued string, past any comments. */
    private static int nextPart(String quoted, int from) {
        int at = from;
        boolean inComment = false;
        for (char c = quoted.charAt(at); inComment || c != '\''; c = quoted.charAt(++at)) {
            inComment = c == '-' || (inComment && c != '\n' && c != '\r');
        }
        return at;
    }

    private static String backslashEscapes(String text) {
        StringBuilder result = new StringBuilder(text.length());
        Matcher byteEscape = BYTE_ESCAPE.matcher(text);
        Matcher charEscape = CHAR_ESCAPE.matcher(text);
        int at = 0;
        while (at < text.length()) {
            if (text.charAt(at) != '\\') {
                result.append(text.charAt(at++));
            } else if (byteEscape.region(at, text.length()).lookingAt()) {
                // Several escaped bytes may make one character.
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                do {
                    String octal = byteEscape.group(1);
                    bytes.write(octal != null ? Integer.parseInt(octal, 8) : Integer.parseInt(byteEscape.group(2), 16));
                    at = byteEscape.end();
                } while (byteEscape.region(at, text.length()).lookingAt());
                result.append(bytes.toString(UTF_8));
            } else if (charEscape.region(at, text.length()).lookingAt()) {
                result.appendCodePoint(escaped(charEscape));
                at = charEscape.end();
            } else {
                throw new IllegalArgumentException("invalid Unicode escape");
            }
        }
        return result.toString();
    }

    private static int escaped(Matcher escape) {
        String single = escape.group(3);
        if (single == null) {
            return Integer.parseInt(escape.group().substring(2), 16);
        }
        int control = "bfnrt".indexOf(single);
        return control >= 0 ? "\b\f\n\r\t".charAt(control) : single.codePointAt(0);
    }

    private static String unicodeEscapes(String quoted) {
        Matcher clause = ESCAPE_CLAUSE.matcher(quoted);
        boolean custom = clause.find();
        String mark = Pattern.quote(custom ? clause.group(1) : "\\");
        String text = inside(custom ? quoted.substring(0, clause.start()) : quoted, false);
        return Pattern.compile(mark + "(?:(" + mark + ")|(\\+\\p{XDigit}{6}|\\p{XDigit}{4}))?")
                .matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) != null
                                ? escape.group(1)
                                : Character.toString(Integer.parseInt(escape.group(2), 16))));
    }
}
