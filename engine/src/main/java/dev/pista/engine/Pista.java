package dev.pista.engine;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.dump.Dumper;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.session.PlanningSession;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Plans, applies and dumps from Java, as the {@code pista} command does. Instances are immutable, and each call opens and
 * closes its own connection. Every expected failure is a {@link PistaException}.
 */
public final class Pista {
    /**
     * One statement of a plan.
     *
     * @param reason what it does, in plain words
     */
    public record Statement(String sql, String reason, List<TableEffect> effects) {}

    /**
     * What a statement does to an existing table, as the JSON plan spells it.
     *
     * @param lock such as {@code ACCESS EXCLUSIVE}
     * @param work {@code none}, {@code scan}, {@code rewrite} or {@code may rewrite}
     */
    public record TableEffect(String table, String lock, String work) {}

    /** The statements of a plan, the drops that it leaves out, and what could not be read. */
    public record Result(List<Statement> statements, List<String> skippedDrops, List<String> warnings) {}

    private final Target target;
    private final Config config;

    private Pista(Target target, Config config) {
        this.target = target;
        this.config = config;
    }

    /** Takes a URI or a {@code key=value} string. The {@code PG*} variables and the password file apply. */
    public static Pista database(String connectionString) {
        return new Pista(Target.parse(connectionString, System.getenv()), Config.EMPTY);
    }

    /** Sets an option on scope, drops, planning or applying by its long flag's name, such as {@code allow-drop}. */
    public Pista option(String name, String... values) {
        ConfigKey key = Arrays.stream(ConfigKey.values())
                .filter(candidate -> candidate
                        .name()
                        .toLowerCase(Locale.ROOT)
                        .replace('_', '-')
                        .equals(name))
                .findFirst()
                .orElseThrow(() -> new PistaException("unknown option: " + name));
        Config changed = values.length == 0 ? config.with(key, true) : config.with(key, List.of(values));
        changed.conflict(Set.of()).ifPresent(conflict -> {
            throw new PistaException(conflict);
        });
        return new Pista(target, changed);
    }

    /** What {@link #apply} would run. A folder stands for its {@code .sql} files. */
    public Result plan(Path... files) {
        DesiredSchema desired = read(files).after(config.preSql(Path.of("")));
        try (PlanningSession session = PlanningSession.open(target, config.scope(), new Cancellation())) {
            return result(session.plan(desired.declarations(session), config.planOptions()));
        }
    }

    /** Runs the plan and returns it. */
    public Result apply(Path... files) {
        DesiredSchema desired = read(files).after(config.preSql(Path.of("")));
        ApplyOptions options = config.applyOptions(ApplyOptions.DEFAULTS).with(config.preSql(Path.of("")));
        PlanSource source = new PlanSource.Declared(desired::declarations, config.planOptions());
        ApplyOutcome outcome = new ApplyWorkflow(target, source, options, config.refusedHazards(), null, null)
                .run(new Cancellation(), event -> {});
        if (outcome.error() != null) {
            throw outcome.error();
        }
        return result(requireNonNull(outcome.plan()));
    }

    /** The schema as SQL that plans as no change. */
    public String dump() {
        Connection connection = Connections.open(target, true, new Cancellation());
        try {
            return Dumper.dump(connection, config.dumpOptions()).text();
        } finally {
            Connections.close(connection);
        }
    }

    private DesiredSchema read(Path... files) {
        return DesiredSchema.parse(new SchemaParser(), SchemaFiles.read(List.of(files)), config)
                .requireValid();
    }

    private static Result result(Plan plan) {
        List<Statement> statements = plan.steps().stream()
                .map(step -> new Statement(
                        step.sql(),
                        step.reason(),
                        step.impact().effects().stream()
                                .map(effect -> new TableEffect(
                                        effect.table().sql(),
                                        effect.lock().label(),
                                        effect.work().label()))
                                .toList()))
                .toList();
        return new Result(
                statements,
                plan.skipped().stream().map(SkippedDrop::sql).toList(),
                plan.warnings().stream()
                        .map(warning ->
                                (warning.position() == null ? "" : warning.position() + ": ") + warning.message())
                        .toList());
    }
}
