package dev.pista.engine.workflow.report;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.Markup;
import dev.pista.engine.workflow.compare.SideBySide;
import dev.pista.engine.workflow.edit.Highlight;
import dev.pista.engine.workflow.edit.Highlighting;
import dev.pista.engine.workflow.sync.Status;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A page of HTML that needs nothing else and runs no script. Only {@link #markup} takes anything unescaped. */
final class HtmlPage {
    /** How many unchanged lines stay in sight around a change. */
    private static final int CONTEXT = 6;

    private static final DateTimeFormatter DATE =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final StringBuilder html = new StringBuilder();

    HtmlPage(String title) {
        String style = SchemaFiles.read(requireNonNull(HtmlPage.class.getResourceAsStream("report.css")), "report.css")
                .text();
        markup("""
                <!DOCTYPE html>
                <html lang="en">
                <head>
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                """);
        element("title", "", title).markup("\n<style>\n" + style + "</style>\n</head>\n<body>\n");
    }

    static String date(Instant time) {
        return DATE.format(time);
    }

    /** Whether a row is shown: it is the first, or lies within so many rows of one that differs. */
    static boolean isNearChange(List<SideBySide.Row> rows, int index, int context) {
        return index == 0
                || rows.subList(Math.max(0, index - context), Math.min(rows.size(), index + context + 1)).stream()
                        .anyMatch(row -> row.status() != Status.IDENTICAL);
    }

    String end() {
        return html + "</body>\n</html>\n";
    }

    HtmlPage markup(String ours) {
        html.append(ours);
        return this;
    }

    HtmlPage text(String text) {
        return markup(Markup.escape(text));
    }

    HtmlPage element(String tag, String styleClass, String text) {
        return markup("<" + tag + (styleClass.isBlank() ? "" : " class=\"" + styleClass.strip() + "\"") + ">")
                .text(text)
                .markup("</" + tag + ">");
    }

    HtmlPage badge(String styleClass, String words) {
        return markup(" ").element("span", "badge " + styleClass, words);
    }

    void sql(String script) {
        markup("<pre>");
        sql(script, 0, List.of(), highlights(script));
        markup("</pre>\n");
    }

    /** Two definitions beside each other. What only the source has shows as added, on whichever side it stands. */
    void sideBySide(SideBySide texts, boolean sourceFirst, String leftTitle, String rightTitle) {
        markup("<table>\n<colgroup><col class=\"n\"><col><col class=\"n\"><col></colgroup>\n")
                .markup("<tr><th colspan=\"2\">" + leftTitle + "</th><th colspan=\"2\">" + rightTitle + "</th></tr>\n");
        List<SideBySide.Row> rows = texts.rows();
        Highlight.Style[] source = highlights(texts.source());
        Highlight.Style[] target = highlights(texts.target());
        int skipped = 0;
        for (int i = 0; i < rows.size(); i++) {
            if (!isNearChange(rows, i, CONTEXT)) {
                skipped++;
                continue;
            }
            gap(skipped);
            skipped = 0;
            SideBySide.Row row = rows.get(i);
            markup("<tr>");
            for (boolean ofSource : List.of(sourceFirst, !sourceFirst)) {
                String styleClass = row.status() == Status.IDENTICAL ? "" : ofSource ? "added" : "removed";
                line(ofSource ? row.source() : row.target(), styleClass, ofSource ? source : target);
            }
            markup("</tr>\n");
        }
        gap(skipped);
        markup("</table>\n");
    }

    private void gap(int lines) {
        if (lines > 0) {
            html.append("<tr><td class=\"gap\" colspan=\"4\">")
                    .append(Words.count(lines, "identical line"))
                    .append("</td></tr>\n");
        }
    }

    private void line(SideBySide.@Nullable Line line, String styleClass, Highlight.Style[] styles) {
        if (line == null) {
            html.append("<td class=\"none\" colspan=\"2\"></td>");
            return;
        }
        element("td", "n " + styleClass, String.valueOf(line.number()));
        html.append("<td class=\"").append(styleClass).append("\">");
        sql(line.text(), line.offset(), line.changed(), styles);
        html.append("</td>");
    }

    private void sql(String text, int offset, List<SideBySide.Span> changed, Highlight.Style[] styles) {
        int at = 0;
        for (SideBySide.Span span : changed) {
            coloured(text, at, span.start(), offset, styles);
            html.append("<mark>");
            coloured(text, span.start(), span.end(), offset, styles);
            html.append("</mark>");
            at = span.end();
        }
        coloured(text, at, text.length(), offset, styles);
    }

    private void coloured(String text, int from, int to, int offset, Highlight.Style[] styles) {
        for (int start = from, end = from; start < to; start = end) {
            Highlight.Style style = styles[offset + start];
            while (end < to && styles[offset + end] == style) {
                end++;
            }
            if (style == null) {
                text(text.substring(start, end));
            } else {
                element("span", style.name().toLowerCase(Locale.ROOT), text.substring(start, end));
            }
        }
    }

    /** The style of each character. */
    private static Highlight.Style[] highlights(String sql) {
        Highlight.Style[] styles = new Highlight.Style[sql.length()];
        Highlighting.of(sql).stream()
                .filter(highlight -> highlight.style() != Highlight.Style.TERMINATOR)
                .forEach(highlight -> Arrays.fill(styles, highlight.start(), highlight.end(), highlight.style()));
        return styles;
    }
}
