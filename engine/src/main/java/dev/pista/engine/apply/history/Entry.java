package dev.pista.engine.apply.history;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.pista.engine.apply.StepResult;
import java.util.List;

/** One line of a record's file. These records are the stored format: a change to them needs a new version. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "entry")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Entry.Started.class, name = "started"),
    @JsonSubTypes.Type(value = Entry.Planned.class, name = "planned"),
    @JsonSubTypes.Type(value = Entry.Reverse.class, name = "reverse"),
    @JsonSubTypes.Type(value = Entry.Setup.class, name = "setup"),
    @JsonSubTypes.Type(value = Entry.Progress.class, name = "step"),
    @JsonSubTypes.Type(value = Entry.Ended.class, name = "ended")
})
sealed interface Entry {
    /** Version 2 added the guards of a statement. */
    int VERSION = 2;

    /** The writer's pid and start tell a run that is going on from one that was cut off. */
    record Started(int version, String at, String label, String target, String role, long pid, long processStartMillis)
            implements Entry {}

    record Planned(List<Statement> statements, long exclusiveWaitMillis) implements Entry {}

    record Statement(String sql, String reason, List<String> guards) {}

    record Reverse(String script) implements Entry {}

    record Setup(String sql) implements Entry {}

    /** A step is written as unknown before it is sent, and again when it is settled. The last entry counts. */
    record Progress(int index, StepResult.Status status, long micros, long waitedMillis, int attempts)
            implements Entry {}

    record Ended(ApplyRecord.Status status, long millis, String error, List<String> leftBehind) implements Entry {}
}
