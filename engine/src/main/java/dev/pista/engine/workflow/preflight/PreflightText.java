package dev.pista.engine.workflow.preflight;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pista.engine.plan.print.JsonText;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Quoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A preflight report as SQL comments, and as JSON. Steps count from 1 in both. */
public final class PreflightText {
    private PreflightText() {}

    public static List<String> lines(PreflightReport report) {
        List<String> lines = new ArrayList<>();
        lines.add(report.isClear() ? "Preflight: found nothing in the way" : "Preflight:");
        report.blockers().forEach(blocker -> lines.addAll(blocker(blocker)));
        report.notOwned()
                .forEach(object -> lines.add("  " + steps(object.steps()) + " would be refused: " + object.object()
                        + " belongs to " + quote(object.owner())));
        report.rows().forEach(check -> lines.addAll(rows(check)));
        report.notes().forEach(note -> lines.add("  note: " + note));
        return lines.stream()
                .map(line -> Quoting.comment(line.replaceAll("\\p{Cc}", " ")))
                .toList();
    }

    /** The key {@code preflight} of a plan's document. */
    public static JsonText.Content json(PreflightReport report) {
        ObjectMapper mapper = new ObjectMapper();
        ObjectNode root = mapper.createObjectNode().put("clear", report.isClear());
        ArrayNode blockers = root.putArray("blockers");
        for (PreflightReport.Blocker blocker : report.blockers()) {
            Duration age = blocker.transactionAge();
            ObjectNode node = blockers.addObject()
                    .put("pid", blocker.pid())
                    .put("user", blocker.user())
                    .put("application", blocker.application())
                    .put("state", blocker.state())
                    .put("transaction_age_ms", age == null ? null : Long.valueOf(age.toMillis()))
                    .put("query", blocker.query())
                    .put("reason", blocker.reason());
            addSteps(node, blocker.steps());
        }
        ArrayNode notOwned = root.putArray("not_owned");
        report.notOwned()
                .forEach(object -> addSteps(
                        notOwned.addObject().put("object", object.object()).put("owner", object.owner()),
                        object.steps()));
        ArrayNode rows = root.putArray("rows");
        for (PreflightReport.RowCheck check : report.rows()) {
            ObjectNode node = rows.addObject()
                    .put("statement", check.step() + 1)
                    .put("table", check.table().sql())
                    .put("problem", check.problem())
                    .put("count", check.unchecked() == null ? Long.valueOf(check.count()) : null)
                    .put("unchecked", check.unchecked());
            check.sample().forEach(node.putArray("sample")::add);
        }
        report.notes().forEach(root.putArray("notes")::add);
        return json -> {
            json.writeFieldName("preflight");
            mapper.writeTree(json, root);
        };
    }

    private static void addSteps(ObjectNode node, List<Integer> steps) {
        ArrayNode numbers = node.putArray("statements");
        steps.forEach(step -> numbers.add(step + 1));
    }

    private static List<String> blocker(PreflightReport.Blocker blocker) {
        Duration age = blocker.transactionAge();
        String details = Stream.of(
                        blocker.user(),
                        blocker.application(),
                        blocker.state(),
                        age == null ? "" : "transaction open for " + Words.clock(age))
                .filter(detail -> !detail.isEmpty())
                .collect(joining(", "));
        if (blocker.pid() == 0) {
            return List.of("  " + steps(blocker.steps()) + " would wait for a prepared transaction, which "
                    + blocker.reason());
        }
        return List.of(
                "  " + steps(blocker.steps()) + " would wait for pid " + blocker.pid() + " (" + details + "), which "
                        + blocker.reason(),
                "    "
                        + (blocker.query() == null
                                ? "details need pg_read_all_stats"
                                : blocker.query().strip().replaceAll("\\s+", " ")));
    }

    private static List<String> rows(PreflightReport.RowCheck check) {
        String step = "  " + steps(List.of(check.step()));
        if (check.unchecked() != null) {
            return List.of(step + " was not checked for " + check.problem() + " in " + check.table() + ": "
                    + check.unchecked());
        }
        if (!check.fails()) {
            return List.of(step + " is fine: " + check.table() + " has no " + check.problem());
        }
        String head = step + " would fail on " + Words.count(check.count(), "row") + " of " + check.table() + ": "
                + check.problem();
        return Stream.concat(Stream.of(head), check.sample().stream().map(row -> "    " + row))
                .toList();
    }

    private static String steps(List<Integer> steps) {
        return steps.stream()
                .map(step -> String.valueOf(step + 1))
                .collect(joining(", ", steps.size() == 1 ? "statement " : "statements ", ""));
    }
}
