package dev.pista.engine.source.psql;

import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One backslash command.
 *
 * @param rest what follows its name, as written
 */
public record PsqlCommand(String name, String rest) {
    private static final Pattern NAME = Pattern.compile("\\\\([^\\s\\\\]*)");
    private static final Pattern QUOTED = Pattern.compile("'(?:[^'\\\\]++|\\\\.|'')*+'|\"[^\"]*+\"|`[^`]*+`");
    private static final Set<String> TAKE_WHOLE_LINE = Set.of("copy", "!", "h", "help", "sf", "sf+", "sv", "sv+");

    /** The commands of a line that starts with a backslash. */
    static List<PsqlCommand> of(String line) {
        List<PsqlCommand> commands = new ArrayList<>();
        Matcher name = NAME.matcher(line);
        Matcher quoted = QUOTED.matcher(line);
        int at = 0;
        while (at < line.length() && !line.startsWith("--", at)) {
            if (Character.isWhitespace(line.charAt(at)) || line.charAt(at) == ';') {
                at++;
            } else if (line.startsWith("\\\\", at)) {
                at += 2;
            } else if (line.startsWith("\\!", at)) {
                commands.add(new PsqlCommand("!", line.substring(at + 2)));
                break;
            } else if (name.region(at, line.length()).lookingAt()) {
                at = TAKE_WHOLE_LINE.contains(name.group(1)) ? line.length() : name.end();
                while (at < line.length() && line.charAt(at) != '\\') {
                    at = quoted.region(at, line.length()).lookingAt() ? quoted.end() : at + 1;
                }
                commands.add(new PsqlCommand(name.group(1), line.substring(name.end(), at)));
            } else {
                throw new PistaException("SQL after a psql command is not read; put it on a line of its own");
            }
        }
        return commands;
    }

    /** Its arguments, with variables filled in and single quotes taken off. It is an error if one cannot be known. */
    public List<String> arguments(PsqlVariables variables) {
        List<String> arguments = new ArrayList<>();
        Matcher quoted = QUOTED.matcher(rest);
        Matcher reference = PsqlVariables.REFERENCE.matcher(rest);
        int at = 0;
        while (at < rest.length()) {
            int start = at;
            StringBuilder argument = new StringBuilder();
            while (at < rest.length() && !Character.isWhitespace(rest.charAt(at))) {
                if (quoted.region(at, rest.length()).lookingAt()) {
                    argument.append(unquoted(quoted.group()));
                    at = quoted.end();
                } else if (reference.region(at, rest.length()).lookingAt()
                        && (at == start || variables.mayBeSet(reference))) {
                    argument.append(variables.replacement(reference));
                    at = reference.end();
                } else if ("'\"`".indexOf(rest.charAt(at)) >= 0) {
                    throw new PistaException("a quote in the arguments of \\" + name + " is not closed");
                } else {
                    argument.append(rest.charAt(at++));
                }
            }
            if (at > start) {
                arguments.add(argument.toString());
            }
            at++;
        }
        return arguments;
    }

    /** Its words as they are written. */
    List<String> words() {
        return List.of(rest.strip().split("\\s+", -1));
    }

    private static String unquoted(String text) {
        if (text.startsWith("`")) {
            throw new PistaException("shell commands are not run, so the value in backticks is not known");
        }
        return text.startsWith("'") ? Tokens.of("E" + text).get(0).value() : text;
    }
}
