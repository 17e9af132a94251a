package dev.pista.engine.database.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.PistaException;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes libpq's two forms. No message repeats a part of the text that could be a password. */
public final class ConnectionString {
    private static final Pattern SCHEME = Pattern.compile("postgres(?:ql)?://");
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\[([^\\]]+)\\]|([^:\\[\\]]*))(?::([0-9]*))?");
    private static final Pattern KEY = Pattern.compile("\\s*([^=\\s]+)\\s*=\\s*");
    private static final String ENCODE_HINT = " (percent-encode any @, /, ? or % in a password)";

    private final Map<Keyword, String> values = new EnumMap<>(Keyword.class);

    private ConnectionString() {}

    /** Just what the text says, with no defaults. */
    public static Map<Keyword, String> parse(String text) {
        ConnectionString result = new ConnectionString();
        String stripped = text.strip();
        Matcher scheme = SCHEME.matcher(stripped);
        if (scheme.lookingAt()) {
            result.readUri(stripped.substring(scheme.end()));
        } else if (stripped.startsWith("jdbc:")) {
            throw invalid("write a JDBC URL as postgres://user@host:port/database");
        } else {
            result.readPairs(stripped);
        }
        return Collections.unmodifiableMap(result.values);
    }

    /** The {@code key=value} form, secrets included. */
    public static String format(Map<Keyword, String> values) {
        return new TreeMap<>(values)
                .entrySet().stream()
                        .map(entry -> entry.getKey().label() + "=" + quoteValue(entry.getValue()))
                        .collect(joining(" "));
    }

    /** The text itself if it holds no secret; otherwise its other parameters. */
    public static String withoutSecrets(String text) {
        Map<Keyword, String> values = new TreeMap<>(parse(text));
        return values.keySet().removeIf(Keyword::isSecret) ? format(values) : text;
    }

    static String quoteValue(String value) {
        return value.matches("[^\\s'\\\\]+")
                ? value
                : "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    private void readUri(String uri) {
        String rest = uri;
        int slash = rest.indexOf('/');
        int at = (slash < 0 ? rest : rest.substring(0, slash)).indexOf('@');
        if (at >= 0) {
            String[] login = rest.substring(0, at).split(":", 2);
            putEncoded(Keyword.USER, login[0]);
            putEncoded(Keyword.PASSWORD, login.length > 1 ? login[1] : "");
            rest = rest.substring(at + 1);
        }
        String[] placeAndQuery = rest.split("\\?", 2);
        String[] hostsAndDatabase = placeAndQuery[0].split("/", 2);
        // A slash in a password makes what stands before it look like a host and a port.
        boolean splitPassword = at < 0 && placeAndQuery[0].contains("@") && hostsAndDatabase[0].contains(":");
        if (hostsAndDatabase[0].contains("@") || splitPassword) {
            throw invalid("an @ stands where none is expected" + ENCODE_HINT);
        }
        readHosts(hostsAndDatabase[0]);
        putEncoded(Keyword.DBNAME, hostsAndDatabase.length > 1 ? hostsAndDatabase[1] : "");
        if (placeAndQuery.length > 1) {
            readQuery(placeAndQuery[1]);
        }
    }

    private void readHosts(String list) {
        StringJoiner hosts = new StringJoiner(",");
        StringJoiner ports = new StringJoiner(",");
        for (String entry : list.split(",", -1)) {
            Matcher match = HOST_AND_PORT.matcher(entry);
            if (!match.matches()) {
                throw invalid("expected host, host:port or [IPv6 address]:port" + ENCODE_HINT);
            }
            hosts.add(match.group(1) != null ? match.group(1) : match.group(2));
            ports.add(Objects.requireNonNullElse(match.group(3), ""));
        }
        putEncoded(Keyword.HOST, hosts.toString());
        putEncoded(Keyword.PORT, ports.toString());
    }

    private void readQuery(String query) {
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (pair.equals("ssl=true")) {
                put(Keyword.SSLMODE, "require");
            } else if (parts.length == 2) {
                put(keyword(decode(parts[0])), decode(parts[1]));
            } else if (!pair.isEmpty()) {
                throw invalid("a parameter of the URI has no \"=\"" + ENCODE_HINT);
            }
        }
    }

    /** To libpq the two are one parameter, so the later wins. */
    private void put(Keyword keyword, String value) {
        if (keyword == Keyword.SSLMODE) {
            values.remove(Keyword.REQUIRESSL);
        }
        values.put(keyword, value);
    }

    private void putEncoded(Keyword keyword, String encoded) {
        if (!encoded.isEmpty()) {
            values.put(keyword, decode(encoded));
        }
    }

    private static String decode(String encoded) {
        try {
            return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException badEscape) {
            throw invalid("a % is not followed by two hexadecimal digits" + ENCODE_HINT);
        }
    }

    private void readPairs(String text) {
        Matcher key = KEY.matcher(text);
        int at = 0;
        while (at < text.length()) {
            if (!key.region(at, text.length()).lookingAt() || key.group(1).contains("://")) {
                throw invalid("expected postgres://user@host:port/database or key=value pairs"
                        + " (put a value with spaces in single quotes)");
            }
            at = readValue(keyword(key.group(1)), text, key.end());
        }
    }

    /** Returns the index just past the value. */
    private int readValue(Keyword keyword, String text, int start) {
        boolean quoted = text.startsWith("'", start);
        StringBuilder value = new StringBuilder();
        int at = quoted ? start + 1 : start;
        while (at < text.length() && !(quoted ? text.charAt(at) == '\'' : Character.isWhitespace(text.charAt(at)))) {
            if (text.charAt(at) == '\\' && at + 1 < text.length()) {
                at++;
            }
            value.append(text.charAt(at++));
        }
        if (quoted && at == text.length()) {
            throw invalid("the quotes around the value of " + keyword.label() + " are not closed");
        }
        put(keyword, value.toString());
        return quoted ? at + 1 : at;
    }

    private static Keyword keyword(String label) {
        String shown = label.matches("[A-Za-z_]+") ? " \"" + label + "\"" : "";
        return Keyword.named(label).orElseThrow(() -> invalid("unknown or unsupported parameter" + shown));
    }

    static PistaException invalid(String why) {
        return new PistaException("invalid connection string: " + why);
    }
}
