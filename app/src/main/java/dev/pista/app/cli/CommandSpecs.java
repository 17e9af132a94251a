package dev.pista.app.cli;

import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.io.File;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Describes the commands to picocli. It is built by hand, since reading annotations would slow every start. */
final class CommandSpecs {
    static final String CONFIG = "--config";
    static final String HELP = "--help";
    static final String VERSION = "--version";
    static final String PAGER = "--pager";
    static final String NO_PAGER = "--no-pager";

    /** Known only so that they can be refused in plain words. */
    private static final Set<ConfigKey> HIDDEN =
            Set.of(ConfigKey.ENGINE, ConfigKey.DSQL_NO_WAIT_JOB, ConfigKey.DSQL_STRIP_ASYNC);

    static {
        // picocli would search every jar for Groovy, and load a converter for each date and SQL type.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time|nio).*");
    }

    private final HelpTexts help;

    CommandSpecs(HelpTexts help) {
        this.help = help;
    }

    CommandLine of(List<Command> commands) {
        CommandSpec root = command("pista", OptionGroups.CONNECTION, List.of());
        root.usageMessage().synopsisSubcommandLabel("COMMAND");
        commands.forEach(command -> root.addSubcommand(command.name(), command(command)));
        return new CommandLine(root)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setInterpolateVariables(false);
    }

    private CommandSpec command(Command command) {
        CommandSpec spec = command(command.name(), command.options(), command.formats());
        Command.Operands operands = command.operands();
        if (operands.most() > 0) {
            String most = operands.most() == Integer.MAX_VALUE ? "*" : Integer.toString(operands.most());
            spec.addPositional(PositionalParamSpec.builder()
                    .paramLabel(operands.label())
                    .hideParamSyntax(operands.fewest() == operands.most())
                    .index(operands.most() == Integer.MAX_VALUE ? "0..*" : "0.." + (operands.most() - 1))
                    .arity(operands.fewest() + ".." + most)
                    .required(operands.fewest() > 0)
                    .type(List.class)
                    .auxiliaryTypes(File.class)
                    .converters(new FileConverter())
                    .description(help.text(command.name() + ".operands"))
                    .build());
        }
        return spec;
    }

    private CommandSpec command(String name, List<ConfigKey> keys, List<String> formats) {
        CommandSpec spec = CommandSpec.create().name(name).interpolateVariables(false);
        spec.usageMessage()
                .description(help.text(name + ".summary"))
                .footer(help.examples(name))
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .optionListHeading("%nOptions:%n")
                .commandListHeading("%nCommands:%n")
                .longOptionsMaxWidth(34)
                .width(110);
        addOptions(spec, keys, formats);
        spec.addOption(global("-C", CONFIG).paramLabel("FILE").type(File.class).build());
        spec.addOption(global(PAGER).build());
        spec.addOption(global(NO_PAGER).build());
        spec.addOption(global(VERSION).versionHelp(true).build());
        spec.addOption(global("-h", HELP).usageHelp(true).build());
        return spec;
    }

    /** Headings cost time, and matter only to the help. */
    private void addOptions(CommandSpec spec, List<ConfigKey> keys, List<String> formats) {
        Map<String, ArgGroupSpec.Builder> sections = new LinkedHashMap<>();
        for (ConfigKey key : keys) {
            OptionSpec option = option(spec.name(), key, formats);
            String heading = help.isBlank() ? "" : OptionGroups.heading(key);
            if (heading.isEmpty()) {
                spec.addOption(option);
            } else {
                sections.computeIfAbsent(
                                heading,
                                title -> ArgGroupSpec.builder()
                                        .heading("%n" + title + ":%n")
                                        .validate(false))
                        .addArg(option);
            }
        }
        sections.values().forEach(section -> spec.addArgGroup(section.build()));
    }

    private OptionSpec.Builder global(String... names) {
        return OptionSpec.builder(names).description(help.text(names[names.length - 1].substring(2)));
    }

    /** Values stay text here, for {@link Config} to check. Paths are files only so that shells complete them. */
    private OptionSpec option(String command, ConfigKey key, List<String> formats) {
        String letter = letter(key);
        OptionSpec.Builder option =
                letter.isEmpty() ? OptionSpec.builder(key.flag()) : OptionSpec.builder(letter, key.flag());
        option.description(help.option(command, key)).hidden(HIDDEN.contains(key));
        if (key.type() == ConfigKey.Type.SWITCH) {
            return option.type(boolean.class)
                    .converters(new SwitchConverter(key))
                    .build();
        }
        if (!key.choices().isEmpty()) {
            option.completionCandidates(key == ConfigKey.FORMAT ? formats : key.choices());
        }
        return option.paramLabel(help.label(key))
                .arity("1")
                .type(key.type() == ConfigKey.Type.PATH ? File.class : String.class)
                .build();
    }

    // The converters are not lambdas, which would keep picocli's own out of the class-data archive.
    private record SwitchConverter(ConfigKey key) implements CommandLine.ITypeConverter<Boolean> {
        @Override
        public Boolean convert(String text) {
            try {
                return Config.EMPTY.with(key, text).isOn(key);
            } catch (PistaException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        }
    }

    private record FileConverter() implements CommandLine.ITypeConverter<File> {
        @Override
        public File convert(String text) {
            return new File(text);
        }
    }

    private static String letter(ConfigKey key) {
        return switch (key) {
            case CONN_STRING -> "-c";
            case DBNAME -> "-d";
            case SCHEMAS -> "-n";
            case SCHEMA_MAP -> "-m";
            case INCLUDE -> "-I";
            case EXCLUDE -> "-E";
            case GIT -> "-g";
            case RULES -> "-r";
            default -> "";
        };
    }
}
