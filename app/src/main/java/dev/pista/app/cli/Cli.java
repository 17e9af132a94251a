package dev.pista.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.Project;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

/** Runs one command line. */
public final class Cli {
    private final Terminal terminal;
    private final Interruption interruption;
    private final Output output;
    private final List<Command> commands = new ArrayList<>();

    public Cli(Terminal terminal, WindowOpener workbench, Interruption interruption) {
        this.terminal = terminal;
        this.interruption = interruption;
        output = new Output(terminal);
        commands.add(new PlanCommand());
        commands.add(new ApplyCommand());
        commands.add(new ApplyFromCommand());
        commands.add(new HistoryCommand());
        commands.add(new RevertCommand(false));
        commands.add(new RevertCommand(true));
        commands.add(new StatusCommand());
        commands.add(new DumpCommand());
        commands.add(new DiffCommand());
        commands.add(new CompareCommand());
        commands.add(new FmtCommand());
        commands.add(new LintCommand());
        commands.add(new AdviseCommand());
        commands.add(new ParseCommand());
        commands.add(new RehearseCommand());
        commands.add(new ImportCommand());
        commands.add(new ExportCommand());
        commands.add(new DiagramCommand());
        commands.add(new GuiCommand(workbench));
        commands.add(new DemoCommand(workbench));
        commands.add(new CompletionCommand(commands));
    }

    /** Returns the exit code. */
    public int run(List<String> arguments) {
        try {
            Exit exit = report(arguments);
            return output.close() ? exit.code() : Exit.FAILURE.code();
        } finally {
            interruption.finish();
        }
    }

    private Exit report(List<String> arguments) {
        try {
            return dispatch(arguments);
        } catch (UsageException e) {
            output.error(String.valueOf(e.getMessage()));
            return Exit.USAGE;
        } catch (PistaException e) {
            output.errors(e.diagnostics());
            return Exit.of(e);
        } catch (InvalidPathException e) {
            output.error("cannot use the path " + e.getInput() + ": " + e.getReason());
        } catch (OutOfMemoryError e) {
            output.error("out of memory; allow more with, for example, PISTA_JAVA_OPTS=-Xmx8g");
        } catch (RuntimeException | StackOverflowError e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            boolean debug = !terminal.variable("PISTA_DEBUG").isEmpty();
            output.error("internal error: " + (debug ? trace : e + " (PISTA_DEBUG=1 shows where)"));
        }
        return Exit.FAILURE;
    }

    private Exit dispatch(List<String> given) {
        Arguments arguments = parse(given);
        if (arguments.has(CommandSpecs.VERSION)) {
            output.line(
                    "pista " + requireNonNullElse(Cli.class.getPackage().getImplementationVersion(), "(unpackaged)"));
            output.line("for PostgreSQL 14 to 18");
            return Exit.SUCCESS;
        } else if (arguments.has(CommandSpecs.HELP)) {
            output.text(help(arguments.command()));
            return Exit.SUCCESS;
        }
        Command command = commands.stream()
                .filter(known -> known.name().equals(arguments.command().orElse("")))
                .findFirst()
                .orElseThrow(() -> new UsageException("expected a command (see pista --help)"));
        for (ConfigKey key : OptionGroups.CONNECTION) {
            if (arguments.has(key.flag()) && !command.options().contains(key)) {
                output.note("warning: " + command.name() + " does not use " + key.flag());
            }
        }
        ConfigSources sources = new ConfigSources(arguments, terminal, command);
        Config config = sources.config();
        String pagerCommand = terminal.variable("PISTA_PAGER");
        if (!pagerCommand.isBlank()
                && !sources.pagerDisabled()
                && (sources.pagerForced() || terminal.interactive().out())) {
            Pager pager = new Pager(pagerCommand, terminal);
            output.pageThrough(pager);
            interruption.outlast(pager::isOpen);
        }
        Project project = sources.project().orElse(null);
        return command.run(
                new Invocation(terminal, config, arguments.operands(), project, sources, output, interruption));
    }

    private Arguments parse(List<String> given) {
        // Describing a command to picocli takes time, so only those whose name appears are described.
        List<Command> named = commands.stream()
                .filter(command -> given.contains(command.name()))
                .toList();
        if (named.stream().anyMatch(command -> command.options().contains(ConfigKey.CONN_STRING))) {
            Connections.preload();
        }
        return new Arguments(new CommandSpecs(HelpTexts.blank()).of(named), given);
    }

    private String help(Optional<String> command) {
        CommandLine root = new CommandSpecs(HelpTexts.load()).of(commands);
        CommandLine subject = command.map(root.getSubcommands()::get).orElse(root);
        return subject.getUsageMessage(CommandLine.Help.Ansi.valueOf(
                output.usesColour(terminal.interactive().out())));
    }
}
