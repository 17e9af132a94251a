package dev.pista.engine.workflow.fleet;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.pista.engine.plan.print.JsonText;
import dev.pista.engine.plan.print.PlanJson;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.source.files.GitRevisions.Commit;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Secrets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A status or a plan of many targets, as text and as JSON. Keys may be added to the JSON; those that exist keep their meaning. */
public final class FleetReport {
    private static final int MOST_NAMES = 8;
    private static final int MOST_DIFFERENCES = 30;

    private FleetReport() {}

    /** Targets of which the same is to be said share their lines. Long lists are cut short, but not those of drifted targets. */
    public static List<String> lines(FleetStatus status) {
        List<String> lines = new ArrayList<>();
        for (String environment : status.targets().stream()
                .map(each -> each.target().environment())
                .distinct()
                .toList()) {
            List<TargetStatus> targets = status.of(environment);
            lines.add((lines.isEmpty() ? "" : "\n") + plain(environment) + ": " + FleetStatus.tally(targets));
            for (List<TargetStatus> group : FleetStatus.groups(targets)) {
                TargetStatus first = group.get(0);
                List<String> names =
                        group.stream().map(each -> each.target().label()).toList();
                lines.add(plain("  " + first.headline() + ": "
                        + Words.list(
                                names, first.state() == TargetStatus.State.DRIFTED ? Integer.MAX_VALUE : MOST_NAMES)));
                if (!first.reason().isEmpty()) {
                    lines.add(plain("    " + first.reason()));
                }
                first.differences().stream()
                        .limit(MOST_DIFFERENCES)
                        .forEach(drift -> lines.add(plain("    " + drift.text())));
                if (first.differences().size() > MOST_DIFFERENCES) {
                    lines.add("    and " + Words.number(first.differences().size() - MOST_DIFFERENCES)
                            + " more, which --format=json lists");
                }
            }
        }
        if (!status.notes().isEmpty()) {
            lines.add("");
            status.notes().forEach(note -> lines.add(plain(note)));
        }
        return lines;
    }

    /** A name or a commit's subject must not forge a line, or steer the terminal. */
    public static String plain(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }

    public static String json(FleetStatus status) {
        return JsonText.of(json -> {
            json.writeStartObject();
            json.writeArrayFieldStart("targets");
            for (TargetStatus each : status.targets()) {
                start(json, each.target());
                json.writeStringField("state", each.state().label());
                json.writeStringField("commit", id(each.commit()));
                json.writeStringField("nearest_commit", id(each.nearest()));
                json.writeStringField("reason", each.reason().isEmpty() ? null : each.reason());
                json.writeArrayFieldStart("differences");
                for (Drift drift : each.differences()) {
                    json.writeStartObject();
                    json.writeStringField("change", drift.change().label());
                    json.writeStringField("kind", drift.kind());
                    json.writeStringField("name", drift.name());
                    json.writeEndObject();
                }
                json.writeEndArray();
                json.writeEndObject();
            }
            json.writeEndArray();
            sentences(json, "errors", status.errors());
            sentences(json, "notes", status.notes());
            json.writeEndObject();
        });
    }

    /** Each group under a heading that names its targets. An element is one comment or one whole statement. */
    public static List<String> lines(FleetPlan plan, Function<PlanGroup, PlanText> texts) {
        List<String> lines = new ArrayList<>();
        for (PlanGroup group : plan.groups()) {
            if (!lines.isEmpty()) {
                lines.add("");
            }
            List<String> names =
                    group.targets().stream().map(FleetTarget::label).toList();
            lines.add(Quoting.comment(
                    plain("Plan for " + (names.size() > 1 ? Words.count(names.size(), "target") + ": " : "")
                            + Words.list(names, MOST_NAMES))));
            if (names.size() > 1
                    && !group.plan().isEmpty()
                    && group.targets().get(0).schema() != null) {
                lines.add(
                        Quoting.comment("As for the first of them; each tenant has its own name in these statements."));
            }
            lines.addAll(texts.apply(group).body());
        }
        plan.notes().forEach(note -> lines.add(Quoting.comment(note)));
        return lines;
    }

    public static String json(FleetPlan plan, Function<PlanGroup, PlanText> texts) {
        return JsonText.of(json -> {
            json.writeStartObject();
            json.writeArrayFieldStart("groups");
            for (PlanGroup group : plan.groups()) {
                json.writeStartObject();
                json.writeArrayFieldStart("targets");
                for (FleetTarget target : group.targets()) {
                    start(json, target);
                    json.writeEndObject();
                }
                json.writeEndArray();
                PlanJson.writeFields(json, texts.apply(group));
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeArrayFieldStart("failed");
            for (TargetPlan each : plan.targets()) {
                if (each.failure() != null) {
                    start(json, each.target());
                    json.writeStringField(
                            "reason",
                            Secrets.hideInMessage(String.valueOf(each.failure().getMessage())));
                    json.writeEndObject();
                }
            }
            json.writeEndArray();
            sentences(json, "errors", plan.errors());
            sentences(json, "notes", plan.notes());
            json.writeEndObject();
        });
    }

    private static void start(JsonGenerator json, FleetTarget target) throws IOException {
        json.writeStartObject();
        json.writeStringField("environment", target.environment());
        json.writeStringField("server", target.server());
        json.writeStringField("database", target.database());
        json.writeStringField("schema", target.schema());
    }

    private static void sentences(JsonGenerator json, String key, List<String> values) throws IOException {
        json.writeFieldName(key);
        json.writeArray(values.toArray(String[]::new), 0, values.size());
    }

    private static @Nullable String id(@Nullable Commit commit) {
        return commit == null ? null : commit.id();
    }
}
