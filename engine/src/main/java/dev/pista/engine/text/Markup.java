package dev.pista.engine.text;

import java.util.regex.Pattern;

/** The only place where users' names and text become HTML, SVG or Markdown. */
public final class Markup {
    private static final Pattern FORBIDDEN = Pattern.compile("[\\p{Cc}\\uFFFE\\uFFFF&&[^\\t\\n\\r]]");

    /** An underscore between two letters is never emphasis, and names are full of them. */
    private static final Pattern MARKDOWN = Pattern.compile(
            "[\\\\`*\\[\\]<>&|~$^{]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])|^[-+=#]|(?<=^\\d{1,9})[.)]");

    /** Where a site would make a mention, a reference, a link or an emoji of plain text, whatever is escaped in it. */
    private static final Pattern AUTOMATIC = Pattern.compile("(?i)(@|[#!](?=\\d)|:(?=//|[\\w+-]+:)|\\bwww(?=\\.))");

    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private Markup() {}

    /** For HTML or XML, between tags or in a quoted attribute. */
    public static String escape(String text) {
        return printable(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    /** One line of Markdown that shows as it is: in a paragraph, in a table's cell, or between tags of HTML. */
    public static String markdown(String text) {
        String line = AUTOMATIC
                .matcher(printable(text).strip().replaceAll("\\s+", " "))
                .replaceAll("$1\u2060");
        return MARKDOWN.matcher(line)
                .replaceAll(match -> "&#" + (int) match.group().charAt(0) + ";");
    }

    /** A block of code between fences that are longer than any run of backticks in it. */
    public static String fenced(String language, String code) {
        int longest = BACKTICKS
                .matcher(code)
                .results()
                .mapToInt(run -> run.end() - run.start())
                .max()
                .orElse(0);
        String fence = "`".repeat(Math.max(3, longest + 1));
        return fence + language + "\n" + printable(code) + "\n" + fence + "\n";
    }

    private static String printable(String text) {
        return FORBIDDEN.matcher(text).replaceAll("\uFFFD");
    }
}
