package dev.pista.engine.workflow.lint;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.pista.engine.plan.print.JsonText;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.Quoting;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Findings for a terminal, for programs, and for code scanning. */
public final class FindingsText {
    private FindingsText() {}

    /** {@code schema.sql:1:1: table public.logs: require-primary-key: the table has no primary key} */
    public static String line(Finding finding) {
        String line = (finding.position() == null ? "" : finding.position() + ": ") + finding.object() + ": "
                + finding.rule() + ": " + finding.message();
        // A quoted name may hold a line break or an escape sequence.
        return line.strip().replaceAll("\\p{Cc}", " ");
    }

    public static String json(List<Finding> findings) {
        return JsonText.of(json -> {
            json.writeStartObject();
            json.writeArrayFieldStart("findings");
            for (Finding finding : findings) {
                json.writeStartObject();
                json.writeStringField("rule", finding.rule());
                json.writeStringField("object", finding.object());
                json.writeStringField("source", Objects.toString(finding.position(), null));
                json.writeStringField("message", finding.message());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    /** SARIF 2.1.0. A file inside the folder is named relative to it, which is how code scanning finds it. */
    public static String sarif(List<Finding> findings, Path folder) {
        Map<String, String> reasons = new LinkedHashMap<>();
        findings.forEach(finding ->
                reasons.putIfAbsent(finding.rule(), finding.reason().isEmpty() ? finding.message() : finding.reason()));
        return JsonText.of(json -> {
            json.writeStartObject();
            json.writeStringField("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
            json.writeStringField("version", "2.1.0");
            json.writeArrayFieldStart("runs");
            json.writeStartObject();
            writeTool(json, reasons);
            json.writeArrayFieldStart("results");
            for (Finding finding : findings) {
                writeResult(json, finding, folder);
            }
            json.writeEndArray();
            json.writeEndObject();
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    /** Every built-in rule with its state, its reason and its example, as SQL with comments. */
    public static List<String> rules(RuleSwitches switches) {
        List<String> lines = new ArrayList<>();
        for (LintRule rule : LintRule.values()) {
            lines.add(Quoting.comment(rule.label() + (switches.isOn(rule) ? " (on)" : " (off)")));
            lines.addAll(List.of(Quoting.comment(rule.reason()), rule.example(), ""));
        }
        return lines.subList(0, lines.size() - 1);
    }

    private static void writeTool(JsonGenerator json, Map<String, String> reasons) throws IOException {
        json.writeObjectFieldStart("tool");
        json.writeObjectFieldStart("driver");
        json.writeStringField("name", "pista");
        json.writeArrayFieldStart("rules");
        for (Map.Entry<String, String> rule : reasons.entrySet()) {
            json.writeStartObject();
            json.writeStringField("id", rule.getKey());
            writeText(json, "shortDescription", rule.getKey());
            writeText(json, "fullDescription", rule.getValue());
            writeText(json, "help", rule.getValue());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
        json.writeEndObject();
    }

    private static void writeResult(JsonGenerator json, Finding finding, Path folder) throws IOException {
        json.writeStartObject();
        json.writeStringField("ruleId", finding.rule());
        json.writeStringField("level", "warning");
        writeText(json, "message", finding.object() + ": " + finding.message());
        json.writeArrayFieldStart("locations");
        json.writeStartObject();
        Position position = finding.position();
        if (position != null) {
            json.writeObjectFieldStart("physicalLocation");
            json.writeObjectFieldStart("artifactLocation");
            URI file = folder.resolve(position.file().replace("<stdin>", "stdin"))
                    .normalize()
                    .toUri();
            json.writeStringField(
                    "uri", folder.normalize().toUri().relativize(file).toASCIIString());
            json.writeEndObject();
            json.writeObjectFieldStart("region");
            json.writeNumberField("startLine", position.line());
            json.writeNumberField("startColumn", position.column());
            json.writeEndObject();
            json.writeEndObject();
        }
        json.writeArrayFieldStart("logicalLocations");
        json.writeStartObject();
        json.writeStringField("fullyQualifiedName", finding.subject().label());
        json.writeEndObject();
        json.writeEndArray();
        json.writeEndObject();
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writeText(JsonGenerator json, String field, String text) throws IOException {
        json.writeObjectFieldStart(field);
        json.writeStringField("text", text);
        json.writeEndObject();
    }
}
