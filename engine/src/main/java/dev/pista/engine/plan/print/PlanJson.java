package dev.pista.engine.plan.print;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Estimate;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Quoting;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A plan as one JSON document, for programs. Keys may be added; those that exist keep their meaning. */
public final class PlanJson {
    private final JsonGenerator json;
    private final PlanText text;

    private PlanJson(JsonGenerator json, PlanText text) {
        this.json = json;
        this.text = text;
    }

    /** Takes the plan, its pre-SQL and its refused steps from the text. Effects are there at any level of detail. */
    public static String of(PlanText text) {
        return of(text, json -> {});
    }

    /** With further keys at the end of the document. */
    public static String of(PlanText text, JsonText.Content further) {
        return JsonText.of(json -> {
            json.writeStartObject();
            writeFields(json, text);
            further.writeTo(json);
            json.writeEndObject();
        });
    }

    /** Writes the plan's keys into an object that the caller has started. */
    public static void writeFields(JsonGenerator json, PlanText text) throws IOException {
        new PlanJson(json, text).write();
    }

    private void write() throws IOException {
        Plan plan = text.plan();
        strings("schemas", plan.schemas());
        strings("pre_sql", text.preSql().before(plan));
        json.writeArrayFieldStart("statements");
        for (Step step : plan.steps()) {
            step(step);
        }
        json.writeEndArray();
        strings("skipped", plan.skipped().stream().map(SkippedDrop::sql).toList());
        strings("ignored", plan.ignored());
        strings("invalid_indexes", plan.invalidIndexes());
        strings(
                "warnings",
                plan.warnings().stream().map(DiagnosticText::oneLine).toList());
    }

    private void step(Step step) throws IOException {
        json.writeStartObject();
        json.writeStringField("sql", step.sql());
        json.writeStringField("reason", step.reason());
        json.writeStringField("role", label(step.role()));
        json.writeStringField("source", Objects.toString(step.position(), null));
        json.writeNumberField("transaction_group", step.group());
        strings("search_path", step.searchPath().isEmpty() ? text.plan().searchPath() : step.searchPath());
        json.writeStringField("check", step.check());
        strings("guards", step.guards());
        json.writeBooleanField("refused", text.refused().contains(step));
        rewrite(step.rewrite());
        json.writeArrayFieldStart("effects");
        for (Effect effect : step.impact().effects()) {
            effect(effect);
        }
        json.writeEndArray();
        estimate(step.impact().estimate());
        locks("other_locks", step.impact().otherLocks());
        locks("held_locks", step.impact().heldLocks());
        json.writeArrayFieldStart("cautions");
        for (Caution caution : step.cautions()) {
            json.writeStartObject();
            json.writeStringField("type", label(caution.type()));
            json.writeStringField("message", caution.message());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void rewrite(Rewrite.@Nullable Part part) throws IOException {
        if (part != null) {
            json.writeObjectFieldStart("rewrite");
            json.writeStringField("title", part.rewrite().title());
            json.writeStringField("phase", label(part.phase()));
            Long bytes = part.rewrite().bytes();
            if (bytes != null) {
                json.writeNumberField("disk_bytes", bytes);
            }
            json.writeEndObject();
        }
    }

    private void effect(Effect effect) throws IOException {
        json.writeStartObject();
        json.writeStringField("table", quotedLikeServer(effect.table()));
        json.writeStringField("lock", effect.lock().label());
        json.writeStringField("work", effect.work().label());
        if (effect.size() != null) {
            json.writeNumberField("rows", effect.size().rows());
            json.writeNumberField("bytes", effect.size().bytes());
        }
        json.writeNumberField("indexes_rebuilt", effect.indexesRebuilt());
        json.writeNumberField("partitions", effect.partitions());
        json.writeNumberField("children", effect.children());
        json.writeEndObject();
    }

    private void estimate(@Nullable Estimate estimate) throws IOException {
        if (estimate != null) {
            json.writeObjectFieldStart("estimate");
            json.writeNumberField("seconds", estimate.time().toMillis() / 1000.0);
            json.writeStringField("text", estimate.text());
            json.writeStringField("basis", label(estimate.basis()));
            json.writeStringField("source", estimate.source());
            json.writeEndObject();
        }
    }

    private void locks(String key, List<RelationLock> locks) throws IOException {
        json.writeArrayFieldStart(key);
        for (RelationLock lock : locks) {
            json.writeStartObject();
            json.writeStringField("relation", quotedLikeServer(lock.relation()));
            json.writeStringField("lock", lock.lock().label());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void strings(String key, List<String> values) throws IOException {
        json.writeArrayFieldStart(key);
        for (String value : values) {
            json.writeString(value);
        }
        json.writeEndArray();
    }

    private static String quotedLikeServer(Name name) {
        String bare = Quoting.quoteLikeServer(name.name());
        return name.schema().isEmpty() ? bare : Quoting.quoteLikeServer(name.schema()) + "." + bare;
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
