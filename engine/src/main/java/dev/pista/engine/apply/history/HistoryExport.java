package dev.pista.engine.apply.history;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.apply.history.ApplyRecord.RecordedStep;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.text.Durations;
import dev.pista.engine.text.Quoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Records as evidence for a change ticket. */
public final class HistoryExport {
    private static final int JSON_VERSION = 1;

    private HistoryExport() {}

    /** SQL under comments. Whatever did not commit, and the reverse plan, is commented out. */
    public static String script(List<ApplyRecord> records) {
        return records.stream().map(run -> String.join("\n", lines(run)) + "\n").collect(joining("\n"));
    }

    public static String json(List<ApplyRecord> records) {
        ObjectNode document = RecordFile.JSON.createObjectNode().put("version", JSON_VERSION);
        ArrayNode runs = document.putArray("applies");
        records.forEach(run -> fill(runs.addObject(), run));
        return document.toPrettyString() + "\n";
    }

    private static void fill(ObjectNode node, ApplyRecord run) {
        node.put("started", run.started().toString())
                .put("connection", run.label())
                .put("target", run.target())
                .put("role", run.role())
                .put("status", run.status().label())
                .put("millis", run.took().toMillis())
                .put("exclusive_wait_millis", run.exclusiveWait().toMillis())
                .put("error", run.error())
                .put("id", run.id())
                .put("person", run.provenance().person())
                .put("commit", run.provenance().commit())
                .put("note", run.provenance().note())
                .put("reverts", run.provenance().reverts())
                .put("rollout", run.part() == null ? "" : run.part().rollout());
        run.provenance().uncommitted().forEach(node.putArray("uncommitted")::add);
        run.setup().forEach(node.putArray("setup")::add);
        ArrayNode steps = node.putArray("statements");
        for (RecordedStep step : run.steps()) {
            ObjectNode statement = steps.addObject()
                    .put("sql", step.sql())
                    .put("reason", step.reason())
                    .put("status", step.result().status().label())
                    .put("millis", step.result().took().toNanos() / 1e6)
                    .put("waited_millis", step.result().waited().toMillis())
                    .put("attempts", step.result().attempts());
            step.guards().forEach(statement.putArray("guards")::add);
        }
        run.leftBehind().forEach(node.putArray("left_behind")::add);
        node.put("reverse", run.reverseScript());
    }

    private static List<String> lines(ApplyRecord run) {
        List<String> lines = new ArrayList<>();
        lines.add(Quoting.comment("Apply to " + run.label() + " (" + run.target() + ") as " + run.role()));
        lines.add(
                Quoting.comment("Started " + run.started() + ": " + run.status().label() + clause(" after ", run.took())
                        + clause(", waited for the exclusive lock ", run.exclusiveWait())));
        Provenance source = run.provenance();
        lines.addAll(commented("Run by ", source.person()));
        lines.addAll(commented("From ", source.describeFiles()));
        source.uncommitted().forEach(file -> lines.addAll(commented("Uncommitted: ", file)));
        lines.addAll(commented("Reverts ", source.reverts()));
        lines.addAll(commented("Note: ", source.note()));
        run.setup().forEach(sql -> lines.add(PreSql.terminated(sql)));
        for (RecordedStep step : run.steps()) {
            StepResult result = step.result();
            lines.add(Quoting.comment(result.status().label()
                    + clause(", ", result.took())
                    + clause(", waited ", result.waited())
                    + (result.attempts() > 1 ? ", " + result.attempts() + " attempts" : "")));
            String sql = step.guards().isEmpty()
                    ? step.sql()
                    : "BEGIN;\n" + String.join("\n", step.guards()) + "\n" + step.sql() + "\nCOMMIT;";
            lines.addAll(result.status() == StepResult.Status.COMMITTED ? List.of(sql) : commented("", sql));
        }
        lines.addAll(commented("Error: ", run.error()));
        run.leftBehind().forEach(sentence -> lines.add(Quoting.comment("Left behind: " + sentence)));
        lines.addAll(commented(
                run.reverseFits() ? "Reverse of what ran:\n" : "Reverse of the whole plan:\n", run.reverseScript()));
        return lines;
    }

    private static String clause(String words, Duration time) {
        return time.isZero() ? "" : words + Durations.format(time);
    }

    private static List<String> commented(String heading, String text) {
        return text.isEmpty()
                ? List.of()
                : (heading + text).lines().map(Quoting::comment).toList();
    }
}
