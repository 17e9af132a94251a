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
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    private static final String BEFORE = "{\"entry\":\"before\",";
    private static final String AFTER = "{\"entry\":\"after\",";

    private final Path file;
    private final List<String> setup = new ArrayList<>();
    private final List<RecordedStep> steps = new ArrayList<>();
    private Duration exclusiveWait = Duration.ZERO;
    private String tunnel = "";
    private String reverse = "";
    private Provenance provenance = Provenance.UNKNOWN;
    private ApplyRecord.@Nullable Part part;
    private boolean hasBaseline;
    private boolean reverseIsOfRun;
    /** Null unless the file is that of a rollout. */
    private @Nullable Map<String, RolloutRecord.Line> targets;

    private Entry.@Nullable Ended ended;

    private RecordFile(Path file) {
        this.file = file;
    }

    /** A failure names the file and what is wrong with it. */
    static HistoryItem read(Path file) {
        return new RecordFile(file).replay(completeLines(file));
    }

    static History.RunDefinitions definitions(Path file) {
        List<String> lines = completeLines(file);
        Baseline before = null;
        Definitions after = null;
        for (int line = 0; line < lines.size(); line++) {
            String text = lines.get(line);
            try {
                if (text.startsWith(BEFORE)) {
                    before = ModelJson.read(
                            entry(text, Entry.VERSION, Entry.Before.class).baseline(), Baseline.class);
                } else if (text.startsWith(AFTER)) {
                    after = ModelJson.read(
                            entry(text, Entry.VERSION, Entry.After.class).definitions(), Definitions.class);
                }
            } catch (JsonProcessingException damage) {
                throw damaged(file, line, damage);
            }
        }
        if (before == null) {
            throw new PistaException(file + " holds no definitions");
        }
        return new History.RunDefinitions(before, after);
    }

    static String id(Path file) {
        return String.valueOf(file.getFileName()).replace(INCOMPLETE, "").replace(SUFFIX, "");
    }

    /** The name for a record whose run went on after it could no longer be written. */
    static Path asIncomplete(Path file) {
        return file.resolveSibling(String.valueOf(file.getFileName()).replace(SUFFIX, INCOMPLETE));
    }

    static long startMillis(ProcessHandle process) {
        return process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
    }

    /** A last line without its end is being written, or was when the process died. */
    private static List<String> completeLines(Path file) {
        try {
            String text = new String(Files.readAllBytes(file), UTF_8);
            return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
        } catch (IOException failure) {
            throw FileErrors.of("read", file, failure);
        }
    }

    private static PistaException damaged(Path file, int line, Exception damage) {
        return new PistaException(file + ":" + (line + 1) + ": this record is damaged", damage);
    }

    private HistoryItem replay(List<String> lines) {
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
                String text = lines.get(line);
                hasBaseline |= text.startsWith(BEFORE);
                if (!text.startsWith(BEFORE) && !text.startsWith(AFTER)) {
                    play(entry(text, version, Entry.class));
                }
            }
            Entry.Ended end = ended != null ? ended : inferEnd(started);
            if (targets != null) {
                return new RolloutRecord(
                        file,
                        at,
                        started.label(),
                        started.target(),
                        provenance,
                        end.status(),
                        Duration.ofMillis(end.millis()),
                        end.error(),
                        List.copyOf(targets.values()));
            }
            return new ApplyRecord(
                    file,
                    at,
                    started.label(),
                    started.target(),
                    tunnel,
                    started.role(),
                    provenance,
                    part,
                    end.status(),
                    Duration.ofMillis(end.millis()),
                    exclusiveWait,
                    setup,
                    steps,
                    reverse,
                    reverseIsOfRun || end.status() == ApplyRecord.Status.APPLIED,
                    end.error(),
                    end.leftBehind(),
                    version,
                    hasBaseline);
        } catch (JsonProcessingException | IndexOutOfBoundsException | DateTimeException damage) {
            throw damaged(file, line, damage);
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
        for (JsonNode statement : tree.path("statements")) {
            if (version < 3 && statement instanceof ObjectNode older) {
                older.put("place", "").putArray("tables");
                if (version == 1) {
                    older.putArray("guards");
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
                    .forEach(each -> steps.add(new RecordedStep(
                            each.sql(),
                            each.reason(),
                            each.place(),
                            each.guards(),
                            each.tables().stream().map(RecordFile::tableWork).toList(),
                            StepResult.NOT_RUN)));
            exclusiveWait = Duration.ofMillis(planned.exclusiveWaitMillis());
        } else if (entry instanceof Entry.Reverse way) {
            reverse = way.script();
        } else if (entry instanceof Entry.ReverseOfRun way) {
            reverse = way.script();
            reverseIsOfRun = true;
        } else if (entry instanceof Entry.Setup sent) {
            setup.add(sent.sql());
        } else if (entry instanceof Entry.Progress step) {
            StepResult result = new StepResult(
                    step.status(),
                    Duration.ofNanos(step.micros() * 1000),
                    Duration.ofMillis(step.waitedMillis()),
                    step.attempts());
            steps.set(step.index(), steps.get(step.index()).with(result));
        } else if (entry instanceof Entry.Source source) {
            provenance = new Provenance(
                    source.person(), source.commit(), source.uncommitted(), source.note(), source.reverts());
        } else if (entry instanceof Entry.Tunnel way) {
            tunnel = way.via();
        } else if (entry instanceof Entry.Member member) {
            part = new ApplyRecord.Part(member.rollout(), member.target());
        } else if (entry instanceof Entry.Rollout rollout) {
            targets = new LinkedHashMap<>();
            for (String target : rollout.targets()) {
                targets.put(target, new RolloutRecord.Line(target, ApplyRecord.Status.NOT_STARTED, "", null));
            }
        } else if (entry instanceof Entry.TargetEnded end && targets != null) {
            targets.put(end.target(), new RolloutRecord.Line(end.target(), end.status(), end.error(), null));
        } else if (entry instanceof Entry.Ended end) {
            ended = end;
        }
    }

    private static ApplyRecord.TableWork tableWork(Entry.TableWork stored) {
        return new ApplyRecord.TableWork(
                new Name(stored.schema(), stored.table()),
                stored.work(),
                stored.bytes() < 0 ? null : new TableSize(stored.rows(), stored.bytes(), null),
                stored.indexesRebuilt());
    }

    private static boolean isAlive(Entry.Started writer) {
        return ProcessHandle.of(writer.pid())
                .filter(process ->
                        Math.abs(startMillis(process) - writer.processStartMillis()) < START_TOLERANCE_MILLIS)
                .isPresent();
    }
}
