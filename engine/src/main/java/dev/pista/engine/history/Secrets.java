package dev.pista.engine.history;

import java.net.URI;
import java.util.regex.Pattern;

/** Blanks the passwords that SQL can hold: a role's, a user mapping's, or one inside a connection string. */
final class Secrets {
    private static final Pattern LITERAL = Pattern.compile(
            "(?i)((?<![\\w'.])\"?password\"?\\s+)(?:e'(?:[^'\\\\]++|''|\\\\.)*+'|'(?:[^']++|'')*+'|(\\$\\w*\\$).*?\\2)");
    private static final Pattern KEY_VALUE = Pattern.compile("(?i)(\\bpassword=)(?:''[^']*+''|[^\\s'&;]++)");
    private static final Pattern URI = Pattern.compile("(://[^\\s:/@']++:)[^\\s@/']++(?=@)");

    private Secrets() {}

    static String blank(String text) {
        String blanked = LITERAL.matcher(text).replaceAll("$1'********'");
        return URI.matcher(KEY_VALUE.matcher(blanked).replaceAll("$1********")).replaceAll("$1********");
    }
}
