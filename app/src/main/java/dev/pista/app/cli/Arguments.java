package dev.pista.app.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** A parsed command line, with the flags before and after the command taken together. */
final class Arguments {
    private final List<ParseResult> levels = new ArrayList<>();

    Arguments(CommandLine syntax, List<String> arguments) {
        try {
            ParseResult root = syntax.parseArgs(arguments.toArray(String[]::new));
            levels.add(root);
            if (root.hasSubcommand()) {
                levels.add(root.subcommand());
            }
        } catch (CommandLine.UnmatchedArgumentException e) {
            throw unexpected(e);
        } catch (CommandLine.MissingParameterException e) {
            throw new UsageException(
                    e.getMissing().get(0) instanceof OptionSpec option
                            ? option.longestName() + " needs a value"
                            : "expected " + e.getMissing().get(0).paramLabel() + " (see "
                                    + e.getCommandLine().getCommandSpec().qualifiedName() + " --help)");
        } catch (CommandLine.ParameterException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    /** Names only the first, and no value: what follows a misspelt {@code --password} is a secret. */
    private static UsageException unexpected(CommandLine.UnmatchedArgumentException failure) {
        if (failure.getUnmatched().isEmpty()) {
            return new UsageException(String.valueOf(failure.getMessage()));
        }
        String first = failure.getUnmatched().get(0);
        String command = failure.getCommandLine().getCommandSpec().qualifiedName();
        String problem;
        if (first.startsWith("--")) {
            problem = "unknown flag " + first.split("=", 2)[0];
        } else if (failure.isUnknownOption()) {
            problem = "unknown flag " + first.substring(0, 2);
        } else {
            problem = (command.equals("pista") ? "unknown command " : "unexpected argument ") + first;
        }
        return new UsageException(problem + " (see " + command + " --help)");
    }

    Optional<String> command() {
        return levels.size() > 1 ? Optional.of(levels.get(1).commandSpec().name()) : Optional.empty();
    }

    List<String> operands() {
        ParseResult last = levels.get(levels.size() - 1);
        return last.matchedPositionals().isEmpty()
                ? List.of()
                : last.matchedPositionals().get(0).originalStringValues();
    }

    boolean has(String flag) {
        return !values(flag).isEmpty();
    }

    /** One for each time that the flag is given; for a switch, {@code true} or {@code false}. */
    List<String> values(String flag) {
        List<String> values = new ArrayList<>();
        for (ParseResult level : levels) {
            OptionSpec option = level.matchedOption(flag);
            if (option != null && option.typeInfo().isBoolean()) {
                values.add(String.valueOf(option.<Boolean>getValue()));
            } else if (option != null) {
                values.addAll(option.originalStringValues());
            }
        }
        return values;
    }
}
