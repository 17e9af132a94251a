package dev.pista.engine.workflow.compare;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.workflow.edit.Highlight;
import dev.pista.engine.workflow.edit.Highlighting;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Status;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A listing as one HTML page that needs nothing else and runs no script. All that comes from a side is escaped. */
public final class ComparisonReport {
    /** How many unchanged lines stay in sight around a change. */
    private static final int CONTEXT = 6;

    private final Listing listing;
    private final StringBuilder html = new StringBuilder();

    private ComparisonReport(Listing listing) {
        this.listing = listing;
    }

    /** The page. It ends with the script, unless that is empty. */
    public static String of(Listing listing, String script) {
        return new ComparisonReport(listing).page(script);
    }

    private String page(String script) {
        Sides sides = listing.comparison().sides();
        String style = SchemaFiles.read(
                        requireNonNull(ComparisonReport.class.getResourceAsStream("report.css")), "report.css")
                .text();
        html.append("""
                <!DOCTYPE html>
                <html lang="en">
                <head>
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                """);
        element("title", "", sides.source().name() + " → " + sides.target().name());
        html.append("\n<style>\n")
                .append(style)
                .append("</style>\n</head>\n<body>\n<h1>Schema comparison</h1>\n<div class=\"sides\">");
        side("Source", sides.source(), listing.comparison().server(true));
        html.append("<div class=\"arrow\">→</div>");
        side("Target, which would change", sides.target(), listing.comparison().server(false));
        html.append("</div>\n");
        summary();
        List<ComparedObject> objects = listing.objects().stream()
                .filter(object -> !object.deltas().isEmpty())
                .toList();
        contents(objects);
        IntStream.range(0, objects.size()).forEach(index -> object(index, objects.get(index)));
        if (!script.isEmpty()) {
            html.append("<h2>What makes the target match the source</h2>\n<pre>");
            sql(script, 0, List.of(), highlights(script));
            html.append("</pre>\n");
        }
        return html.append("</body>\n</html>\n").toString();
    }

    private void side(String role, Side side, @Nullable ServerInfo server) {
        html.append("<div>");
        element("small", "", role);
        element("b", "", side.name());
        if (side instanceof Side.Database database && server != null) {
            String address = database.target().describe();
            element(
                    "small",
                    "",
                    (address.equals(side.name()) ? "" : address + " · ") + "PostgreSQL " + server.version());
        }
        html.append("</div>");
    }

    private void summary() {
        Counts counts = Counts.of(listing.deltas());
        html.append("<p>");
        element("b", "", counts.total() == 0 ? "No differences" : Words.count(counts.total(), "difference"));
        counts.statuses().forEach(status -> badge(status, Words.number(counts.of(status)) + " " + status.label()));
        html.append("</p>\n");
        element(
                "p",
                "note",
                "Schemas compared: "
                        + String.join(", ", listing.comparison().scope().schemas()));
        listing.comparison()
                .sides()
                .pairs()
                .pairs()
                .forEach((source, target) ->
                        element("p", "note", "Schema " + source + " of the source is compared with " + target));
        if (listing.hiddenCount() > 0) {
            element(
                    "p",
                    "note",
                    Words.count(listing.hiddenCount(), "difference") + " hidden (" + listing.hiddenReasons() + ")");
        }
        listing.comparison()
                .warnings()
                .forEach(warning -> element("p", "warning", "Warning: " + DiagnosticText.oneLine(warning)));
    }

    private void contents(List<ComparedObject> objects) {
        html.append("\n<ul class=\"contents\">\n");
        for (int index = 0; index < objects.size(); index++) {
            ComparedObject object = objects.get(index);
            html.append("<li>");
            badge(object.status(), object.status().label());
            html.append(" <a href=\"#o").append(index).append("\">");
            text(object.noun() + " " + object.id().label());
            html.append("</a></li>\n");
        }
        html.append("</ul>\n");
    }

    private void object(int index, ComparedObject object) {
        html.append("<section id=\"o").append(index).append("\">\n");
        element("h2", "", object.noun() + " " + object.id().label());
        html.append("\n<ul>");
        for (Delta delta : object.deltas()) {
            html.append("<li>");
            badge(delta.status(), delta.status().label());
            text(" " + delta.noun() + " " + delta.id().name() + ": " + delta.summary());
            html.append("</li>");
        }
        html.append("</ul>\n<table>\n<colgroup><col class=\"n\"><col><col class=\"n\"><col></colgroup>\n")
                .append("<tr><th colspan=\"2\">Source</th><th colspan=\"2\">Target</th></tr>\n");
        rows(listing.definitions(object.id()));
        html.append("</table>\n</section>\n");
    }

    private void rows(SideBySide texts) {
        List<SideBySide.Row> rows = texts.rows();
        Highlight.Style[] left = highlights(texts.source());
        Highlight.Style[] right = highlights(texts.target());
        int skipped = 0;
        for (int i = 0; i < rows.size(); i++) {
            boolean nearChange = i == 0
                    || rows.subList(Math.max(0, i - CONTEXT), Math.min(rows.size(), i + CONTEXT + 1)).stream()
                            .anyMatch(row -> row.status() != Status.IDENTICAL);
            if (!nearChange) {
                skipped++;
                continue;
            }
            gap(skipped);
            skipped = 0;
            SideBySide.Row row = rows.get(i);
            html.append("<tr>");
            line(row.source(), row.status() == Status.IDENTICAL ? "" : "added", left);
            line(row.target(), row.status() == Status.IDENTICAL ? "" : "removed", right);
            html.append("</tr>\n");
        }
        gap(skipped);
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

    private void badge(Status status, String words) {
        html.append(' ');
        element("span", "badge " + status.label(), words);
    }

    private void element(String tag, String styleClass, String text) {
        html.append('<')
                .append(tag)
                .append(styleClass.isEmpty() ? "" : " class=\"" + styleClass.strip() + "\"")
                .append('>');
        text(text);
        html.append("</").append(tag).append('>');
    }

    /** Text is only ever put between tags, never into an attribute. */
    private void text(String text) {
        html.append(text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
    }
}
