package dev.pista.engine.apply.history;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.plan.Work;
import java.util.List;

/** One line of a record's file. These records are the stored format: a change to them needs a new version. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "entry")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Entry.Started.class, name = "started"),
    @JsonSubTypes.Type(value = Entry.Source.class, name = "source"),
    @JsonSubTypes.Type(value = Entry.Tunnel.class, name = "tunnel"),
    @JsonSubTypes.Type(value = Entry.Member.class, name = "member"),
    @JsonSubTypes.Type(value = Entry.Planned.class, name = "planned"),
    @JsonSubTypes.Type(value = Entry.Reverse.class, name = "reverse"),
    @JsonSubTypes.Type(value = Entry.Before.class, name = "before"),
    @JsonSubTypes.Type(value = Entry.Setup.class, name = "setup"),
    @JsonSubTypes.Type(value = Entry.Progress.class, name = "step"),
    @JsonSubTypes.Type(value = Entry.After.class, name = "after"),
    @JsonSubTypes.Type(value = Entry.ReverseOfRun.class, name = "reverse_of_run"),
    @JsonSubTypes.Type(value = Entry.Rollout.class, name = "rollout"),
    @JsonSubTypes.Type(value = Entry.TargetEnded.class, name = "target"),
    @JsonSubTypes.Type(value = Entry.Ended.class, name = "ended")
})
sealed interface Entry {
    /** Version 2 added the guards of a statement. Version 3 added its tables, the source, the definitions and rollouts. */
    int VERSION = 3;

    /** The writer's pid and start tell a run that is going on from one that was cut off. */
    record Started(int version, String at, String label, String target, String role, long pid, long processStartMillis)
            implements Entry {}

    record Source(String person, String commit, List<String> uncommitted, String note, String reverts)
            implements Entry {}

    /** Behind different tunnels, databases often have the same address. */
    record Tunnel(String via) implements Entry {}

    /** The run is the part of a rollout that concerns one of its targets. */
    record Member(String rollout, String target) implements Entry {}

    record Planned(List<Statement> statements, long exclusiveWaitMillis) implements Entry {}

    /** The place is such as {@code users.sql:12}, or empty. */
    record Statement(String sql, String reason, String place, List<String> guards, List<TableWork> tables) {}

    /** The rows and bytes are -1 if the table was never analyzed. */
    record TableWork(String schema, String table, Work work, long rows, long bytes, int indexesRebuilt) {}

    record Reverse(String script) implements Entry {}

    /** A {@link Baseline}, in the form of {@link ModelJson}. */
    record Before(JsonNode baseline) implements Entry {}

    record Setup(String sql) implements Entry {}

    /** A step is written as unknown before it is sent, and again when it is settled. The last entry counts. */
    record Progress(int index, StepResult.Status status, long micros, long waitedMillis, int attempts)
            implements Entry {}

    /** {@link Definitions}, in the form of {@link ModelJson}. */
    record After(JsonNode definitions) implements Entry {}

    /** Takes the place of the {@link Reverse}, and undoes only what did run. */
    record ReverseOfRun(String script) implements Entry {}

    /** The file is that of a rollout, whose runs have files of their own. */
    record Rollout(List<String> targets) implements Entry {}

    record TargetEnded(String target, ApplyRecord.Status status, String error) implements Entry {}

    record Ended(ApplyRecord.Status status, long millis, String error, List<String> leftBehind) implements Entry {}
}
