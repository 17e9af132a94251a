package dev.pista.engine.text;

import java.util.regex.Pattern;

/** Hides the passwords that text can hold: a role's, a user mapping's, or one inside a connection string. */
public final class Secrets {
    public static final String HIDDEN = "***";

    /** The doubled quotes are those of a statement that stands inside a string. An excerpt may end in the middle of one. */
    private static final Pattern CONSTANT = Pattern.compile(
            "(?i)((?<![\\w'.])\"?password\"?\\s+)"
                    + "(?:''[^'\\s,;)][^']*+''|e'(?:[^'\\\\]++|''|\\\\.)*+'|'(?:[^']++|'')*+'|'[^'\\n]*?\\.{3}(?=\\n|$)|(\\$\\w*\\$).*?\\2)");

    /** One that opens a string or follows another pair, so not the column in {@code SET password=crypt(...)}. */
    private static final Pattern PAIR_IN_SQL = Pattern.compile(
            "(?i)((?:'\\s?|[$?&]|\\bPG|=\\s?(?:''[^']{0,255}+''|[^\\s,;']{1,255}+)\\s++)(?:ssl)?password\\s*+=\\s*+)"
                    + "(?!%[sL]\\b)(?:''[^']++''|[^\\s'&;]++)");

    private static final Pattern URI_IN_SQL = Pattern.compile("(://[^\\s:/@']*+:)(?!%s@)[^\\s/']+@");
    private static final Pattern PAIR = Pattern.compile("(?i)(password\\s*=\\s*)(?:'(?:[^'\\\\]|\\\\.)*+'|[^\\s&]+)");
    /** A URI that was taken for a path has lost one of its slashes. */
    private static final Pattern URI = Pattern.compile("((?:://|postgres(?:ql)?:/)[^:/@\\s]*+:)\\S*@");

    private static final Pattern QUOTED_AS_NAME = Pattern.compile("(?i)(\\bpassword\\s+)\"(?:[^\"]|\"\")*+\"");

    /** Signs that one of a query's strings is a password, such as a column that holds one or a function that hashes one. */
    private static final Pattern NEAR_SECRET = Pattern.compile(
            "(?i)passw|passphrase|pwd|(?<![a-z])pass(?![a-z])|secret|crypt|token|credential|api_?key|://");

    private Secrets() {}

    /**
     * For another session's query, which is never run again and which the server may have cut off anywhere. If it may hold
     * a password, all its strings and comments are hidden, since in {@code VALUES (...)} or a call any could be the one.
     */
    public static String hideInQuery(String query) {
        if (!NEAR_SECRET.matcher(query).find()) {
            return query;
        }
        StringBuilder shown = new StringBuilder();
        int end = 0;
        for (Token token : Tokens.of(query)) {
            shown.append(withoutComments(query.substring(end, token.start())));
            boolean hidden = token.type() == Token.Type.STRING || token.type() == Token.Type.INVALID;
            shown.append(hidden ? "'" + HIDDEN + "'" : query.substring(token.start(), token.end()));
            end = token.end();
        }
        // A password in double quotes is a mistake, but the failed statement stays on show.
        return QUOTED_AS_NAME
                .matcher(shown.append(withoutComments(query.substring(end))))
                .replaceAll("$1'" + HIDDEN + "'");
    }

    private static String withoutComments(String gap) {
        return gap.isBlank() ? gap : " ";
    }

    /** For statements that may be run again, such as a reverse plan: code that only mentions a password is kept. */
    public static String hideInSql(String sql) {
        String hidden = PAIR_IN_SQL.matcher(hideConstants(sql)).replaceAll("$1" + HIDDEN);
        return URI_IN_SQL.matcher(hidden).replaceAll("$1" + HIDDEN + "@");
    }

    /** For errors and logs, which may repeat a connection string in any form. In doubt it hides too much. */
    public static String hideInMessage(String message) {
        String hidden = URI.matcher(hideConstants(message)).replaceAll("$1" + HIDDEN + "@");
        return PAIR.matcher(hidden).replaceAll("$1" + HIDDEN);
    }

    private static String hideConstants(String text) {
        return CONSTANT.matcher(text).replaceAll("$1'" + HIDDEN + "'");
    }
}
