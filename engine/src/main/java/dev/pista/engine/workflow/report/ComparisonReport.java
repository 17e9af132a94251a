package dev.pista.engine.workflow.report;

import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.compare.ComparedObject;
import dev.pista.engine.workflow.compare.Comparison;
import dev.pista.engine.workflow.compare.Counts;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.compare.Side;
import dev.pista.engine.workflow.compare.SideBySide;
import dev.pista.engine.workflow.sync.Delta;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A comparison as one HTML page that needs nothing else and runs no script. */
public final class ComparisonReport {
    private final Listing listing;
    private final Comparison comparison;
    private final HtmlPage page;

    private ComparisonReport(Listing listing) {
        this.listing = listing;
        comparison = listing.comparison();
        page = new HtmlPage(comparison.sides().source().name() + " → "
                + comparison.sides().target().name());
    }

    /** The page. It ends with the script, unless that is empty. */
    public static String of(Listing listing, String script) {
        return new ComparisonReport(listing).page(script);
    }

    private String page(String script) {
        page.markup("<h1>Schema comparison</h1>\n<div class=\"sides\">");
        side("Source", comparison.sides().source(), comparison.server(true));
        page.markup("<div class=\"arrow\">→</div>");
        side("Target, which would change", comparison.sides().target(), comparison.server(false));
        page.markup("</div>\n");
        summary();
        List<ComparedObject> objects = listing.objects().stream()
                .filter(object -> !object.deltas().isEmpty())
                .toList();
        contents(objects);
        IntStream.range(0, objects.size()).forEach(index -> object(index, objects.get(index)));
        if (!script.isEmpty()) {
            page.markup("<h2>What makes the target match the source</h2>\n").sql(Secrets.hideInSql(script));
        }
        return page.end();
    }

    private void side(String role, Side side, @Nullable ServerInfo server) {
        page.markup("<div>").element("small", "", role).element("b", "", side.name());
        if (side instanceof Side.Database database && server != null) {
            String address = database.target().describe();
            page.element(
                    "small",
                    "",
                    (address.equals(side.name()) ? "" : address + " · ") + "PostgreSQL " + server.version());
        }
        page.markup("</div>");
    }

    private void summary() {
        Counts counts = Counts.of(listing.deltas());
        page.markup("<p>")
                .element("b", "", counts.total() == 0 ? "No differences" : Words.count(counts.total(), "difference"));
        counts.statuses()
                .forEach(status -> page.badge(status.label(), Words.number(counts.of(status)) + " " + status.label()));
        page.markup("</p>\n").element("p", "note", "Compared on " + HtmlPage.date(comparison.date()));
        page.element(
                "p",
                "note",
                "Schemas compared: " + String.join(", ", comparison.scope().schemas()));
        comparison
                .sides()
                .pairs()
                .pairs()
                .forEach((source, target) ->
                        page.element("p", "note", "Schema " + source + " of the source is compared with " + target));
        if (listing.hiddenCount() > 0) {
            page.element(
                    "p",
                    "note",
                    Words.count(listing.hiddenCount(), "difference") + " hidden (" + listing.hiddenReasons() + ")");
        }
        comparison
                .warnings()
                .forEach(warning -> page.element("p", "warning", "Warning: " + DiagnosticText.oneLine(warning)));
    }

    private void contents(List<ComparedObject> objects) {
        page.markup("\n<ul class=\"contents\">\n");
        for (int index = 0; index < objects.size(); index++) {
            ComparedObject object = objects.get(index);
            page.markup("<li>").badge(object.status().label(), object.status().label());
            page.markup(" <a href=\"#o" + index + "\">")
                    .text(object.noun() + " " + object.id().label())
                    .markup("</a></li>\n");
        }
        page.markup("</ul>\n");
    }

    private void object(int index, ComparedObject object) {
        page.markup("<section id=\"o" + index + "\">\n")
                .element("h2", "", object.noun() + " " + object.id().label())
                .markup("\n<ul>");
        for (Delta delta : object.deltas()) {
            page.markup("<li>").badge(delta.status().label(), delta.status().label());
            page.text(" " + delta.noun() + " " + delta.id().name() + ": " + delta.summary())
                    .markup("</li>");
        }
        SideBySide texts = listing.definitions(object.id());
        page.markup("</ul>\n")
                .sideBySide(
                        SideBySide.of(Secrets.hideInSql(texts.source()), Secrets.hideInSql(texts.target())),
                        true,
                        "Source",
                        "Target");
        page.markup("</section>\n");
    }
}
