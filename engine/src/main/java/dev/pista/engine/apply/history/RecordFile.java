package dev.pista.engine.apply.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.apply.history.ApplyRecord.RecordedStep;
import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plays a file's entries back into a record. */
final class RecordFile {
    static final ObjectMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
            .enable(
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
    /** Linux works a process's start out from its boot time, which moves when the clock is adjusted. */
    private static final long START_TOLERANCE_MILLIS = 5000;

    static final String SUFFIX = ".jsonl";
    private static final String INCOMPLETE = ".incomplete" + SUFFIX;

    private final Path file;
    private final List<String> setup = new ArrayList<>();
    private final List<RecordedStep> steps = new ArrayList<>();
    private Duration exclusiveWait = Duration.ZERO;
    private String reverse = "";
    private Entry.@Nullable Ended ended;

    private RecordFile(Path file) {
        this.file = file;
    }

    /** A failure names the file and what is wrong with it. */
    static ApplyRecord read(Path file) {
        try {
            return new RecordFile(file).replay(completeLines(Files.readAllBytes(file)));
        } catch (IOException failure) {
            throw FileErrors.of("read", file, failure);
        }
    }

    /** The name for a record whose run went on after it could no longer be written. */
    static Path asIncomplete(Path file) {
        return file.resolveSibling(String.valueOf(file.getFileName()).replace(SUFFIX, INCOMPLETE));
    }

    static long startMillis(ProcessHandle process) {
        return process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
    }

    /** A last line without its end is being written, or was when the process died. */
    private static List<String> completeLines(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    }

    private ApplyRecord replay(List<String> lines) {
        int line = 0;
        try {
            int version = JSON.readTree(lines.get(0)).path("version").asInt(Entry.VERSION);
            if (version < 1 || version > Entry.VERSION) {
                throw new PistaException(file + " is a version " + version
                        + " record, and this program reads up to version " + Entry.VERSION);
            }
            Entry.Started started = entry(lines.get(0), version, Entry.Started.class);
            Instant at = Instant.parse(started.at());
            for (line = 1; line < lines.size(); line++) {
                play(entry(lines.get(line), version, Entry.class));
            }
            Entry.Ended end = ended != null ? ended : inferEnd(started);
            return new ApplyRecord(
                    file,
                    at,
                    started.label(),
                    started.target(),
                    started.role(),
                    end.status(),
                    Duration.ofMillis(end.millis()),
                    exclusiveWait,
                    setup,
                    steps,
                    reverse,
                    end.error(),
                    end.leftBehind());
        } catch (JsonProcessingException | IndexOutOfBoundsException | DateTimeException damage) {
            throw new PistaException(file + ":" + (line + 1) + ": this record is damaged", damage);
        }
    }

    private Entry.Ended inferEnd(Entry.Started started) {
        if (!file.toString().endsWith(INCOMPLETE)) {
            return new Entry.Ended(
                    isAlive(started) ? ApplyRecord.Status.RUNNING : ApplyRecord.Status.CUT_OFF, 0, "", List.of());
        }
        steps.replaceAll(RecordFile::unknownUnlessCommitted);
        return new Entry.Ended(
                ApplyRecord.Status.UNKNOWN,
                0,
                "this record could not be written to its end, and the apply went on without it",
                List.of());
    }

    private static RecordedStep unknownUnlessCommitted(RecordedStep step) {
        StepResult seen = step.result();
        return seen.status() == StepResult.Status.COMMITTED
                ? step
                : step.with(new StepResult(StepResult.Status.UNKNOWN, seen.took(), seen.waited(), seen.attempts()));
    }

    private static <T extends Entry> T entry(String line, int version, Class<T> type) throws JsonProcessingException {
        JsonNode tree = JSON.readTree(line);
        if (version == 1) {
            for (JsonNode statement : tree.path("statements")) {
                if (statement instanceof ObjectNode unguarded) {
                    unguarded.putArray("guards");
                }
            }
        }
        T entry = JSON.treeToValue(tree, type);
        if (entry == null) {
            throw new JsonParseException("null is no entry");
        }
        return entry;
    }

    private void play(Entry entry) {
        if (entry instanceof Entry.Planned planned) {
            planned.statements()
                    .forEach(each ->
                            steps.add(new RecordedStep(each.sql(), each.reason(), each.guards(), StepResult.NOT_RUN)));
            exclusiveWait = Duration.ofMillis(planned.exclusiveWaitMillis());
        } else if (entry instanceof Entry.Reverse way) {
            reverse = way.script();
        } else if (entry instanceof Entry.Setup sent) {
            setup.add(sent.sql());
        } else if (entry instanceof Entry.Progress step) {
            StepResult result = new StepResult(
                    step.status(),
                    Duration.ofNanos(step.micros() * 1000),
                    Duration.ofMillis(step.waitedMillis()),
                    step.attempts());
            steps.set(step.index(), steps.get(step.index()).with(result));
        } else if (entry instanceof Entry.Ended end) {
            ended = end;
        }
    }

    private static boolean isAlive(Entry.Started writer) {
        return ProcessHandle.of(writer.pid())
                .filter(process ->
                        Math.abs(startMillis(process) - writer.processStartMillis()) < START_TOLERANCE_MILLIS)
                .isPresent();
    }
}
