package dev.pista.app.cli;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.diagram.Diagram;
import dev.pista.engine.workflow.diagram.DiagramFormat;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.session.PlanningSession;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** {@code pista diagram} */
final class DiagramCommand implements Command {
    @Override
    public String name() {
        return "diagram";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                OptionGroups.CONNECTION,
                List.of(ConfigKey.NO_READ_ONLY),
                OptionGroups.SCOPE,
                OptionGroups.NAMING,
                OptionGroups.PLANNING,
                List.of(
                        ConfigKey.DRAW,
                        ConfigKey.FOCUS,
                        ConfigKey.ONLY_CHANGES,
                        ConfigKey.COLUMNS,
                        ConfigKey.FORMAT,
                        ConfigKey.OUT));
    }

    @Override
    public List<String> formats() {
        return List.of("svg", "png", "mermaid");
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        Config config = invocation.config();
        Optional<Path> out = config.path(ConfigKey.OUT);
        DiagramFormat format = format(config, out);
        if (format == DiagramFormat.PNG
                && out.isEmpty()
                && invocation.terminal().interactive().out()) {
            throw new UsageException("a PNG is not for a terminal; add --out=FILE.png");
        }
        boolean hasFiles = !invocation.operands().isEmpty()
                || invocation.sources().project().isPresent();
        String subject = config.text(ConfigKey.DRAW)
                .orElse(config.isOn(ConfigKey.ONLY_CHANGES) ? "plan" : hasFiles ? "files" : "database");
        if (config.isOn(ConfigKey.ONLY_CHANGES) && !subject.equals("plan")) {
            throw new UsageException("--only-changes needs --draw=plan");
        } else if (subject.equals("database") && !invocation.operands().isEmpty()) {
            throw new UsageException("--draw=database takes no files");
        }
        Diagram whole = switch (subject) {
            case "files" -> ofFiles(invocation);
            case "database" -> ofDatabase(invocation);
            default -> ofPlan(invocation);
        };
        Diagram diagram = whole.part(
                config.list(ConfigKey.FOCUS).stream().map(whole::find).collect(toSet()),
                config.isOn(ConfigKey.ONLY_CHANGES),
                config.text(ConfigKey.COLUMNS).map("all"::equals).orElse(null));
        if (diagram.tables().isEmpty()) {
            invocation.output().note("warning: there is no table to draw");
        }
        byte[] picture = format.write(diagram);
        out.ifPresentOrElse(
                file -> AtomicFiles.write(invocation.resolve(file), picture),
                () -> invocation.output().bytes(picture));
        format.warning(picture).ifPresent(warning -> invocation.output().note("warning: " + warning));
        return Exit.SUCCESS;
    }

    /** The extension must fit, so that {@code --out schema/*.sql} cannot cost the first of those files. */
    private static DiagramFormat format(Config config, Optional<Path> out) {
        Optional<DiagramFormat> ofFile = out.flatMap(DiagramFormat::ofFile);
        DiagramFormat format = config.text(ConfigKey.FORMAT)
                .map(name -> DiagramFormat.valueOf(name.toUpperCase(Locale.ROOT)))
                .or(() -> ofFile)
                .orElse(DiagramFormat.SVG);
        if (out.isPresent() && !ofFile.equals(Optional.of(format))) {
            throw new UsageException("--out: the name must end with "
                    + (config.isOn(ConfigKey.FORMAT) ? "." + format.extension() : ".svg, .png or .mmd"));
        }
        return format;
    }

    private static Diagram ofFiles(Invocation invocation) {
        List<String> names = invocation.fileNames();
        Declarations declared =
                invocation.parse(invocation.read(names)).parsed().declarations();
        if (!declared.errors().isEmpty()) {
            throw new PistaException(declared.diagnostics());
        }
        invocation.output().warnings(declared.diagnostics());
        return Diagram.of(Words.list(names, 3), declared.schema(), scope(invocation.config(), declared.schema()));
    }

    private static Diagram ofDatabase(Invocation invocation) {
        Target target = invocation.target();
        try (EarlySession early = new EarlySession(invocation, target)) {
            PlanningSession session = early.await();
            if (!invocation.config().isOn(ConfigKey.SCHEMAS)) {
                session.includeAllSchemas();
            }
            Schema schema = session.snapshot().schema();
            return Diagram.of(target.describe(), schema, scope(invocation.config(), schema));
        }
    }

    private static Diagram ofPlan(Invocation invocation) {
        List<SourceFile> files = invocation.readFiles();
        Target target = invocation.target();
        PlanOptions options = invocation.config().planOptions();
        try (EarlySession early = new EarlySession(invocation, target)) {
            DesiredSchema desired = invocation.parse(files);
            PlanningSession session = early.await();
            PlanReview review = PlanReview.of(session, desired.declarations(session), options, Set.of());
            invocation.output().warnings(review.plan().warnings());
            return Diagram.of("Plan for " + target.describe(), review, options.scope());
        }
    }

    /** All schemas, unless some are named. */
    private static Scope scope(Config config, Schema schema) {
        return config.isOn(ConfigKey.SCHEMAS)
                ? config.scope()
                : config.scope().withSchemas(Diagram.wholeOf(schema).schemas());
    }
}
