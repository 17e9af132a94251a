package dev.pista.engine.source.psql;

import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The state of psql as it goes through scripts, for whoever reads or runs their statements. A mistake is a {@link
 * PistaException} without a position.
 */
public final class PsqlSession {
    private static final int DEEPEST_INCLUDE = 32;
    /** Includes and variables can make a short script stand for an endless one. */
    private static final long MOST_REPEATED_CHARS = SchemaFiles.MAX_FILE_BYTES;
    /** The least that one repeat counts for. */
    private static final int LEAST_CHARS = 64;

    /** These only shape what psql prints. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(d\\w*|l|list|z|sf|sv)[Sx+]*|[xtaCfHTopsh?]|q?echo|warn|timing|pset"
                    + "|html|help|out|print|encoding|conninfo|copyright|errverbose|(un)?restrict|setenv|password|lo_\\w+");

    /** What the session cannot do itself. */
    public interface Host {
        /** Goes through an included file, between {@link #enter} and {@link #leave}. */
        void include(SourceFile file);

        /** Deals with a command that concerns the server or the shell. False if it is not supported. */
        boolean follow(PsqlCommand command);
    }

    private static final class Frame {
        final SourceFile file;
        final String identity;
        final Object variablesAtStart;
        final Branches branches = new Branches();
        boolean quit;

        Frame(SourceFile file, Object variablesAtStart) {
            this.file = file;
            this.identity = file.place().identity();
            this.variablesAtStart = variablesAtStart;
        }
    }

    private final PsqlVariables variables = new PsqlVariables();
    private final Deque<Frame> frames = new ArrayDeque<>();
    private final Set<String> entered = new HashSet<>();
    private Path directory = Path.of("");
    private long repeatedChars;
    private boolean overLimit;

    public PsqlVariables variables() {
        return variables;
    }

    public void enter(SourceFile file) {
        frames.push(new Frame(file, variables.state()));
        entered.add(frames.element().identity);
    }

    /** Ends the file that was entered last. */
    public void leave() {
        Frame left = frames.pop();
        if (left.branches.isOpen() && !left.quit && !overLimit) {
            throw new PistaException(left.file.name() + " ends inside an \\if; it lacks an \\endif");
        }
    }

    /** Whether the file is one of those that led to the present place. */
    public boolean isInside(SourceFile file) {
        String identity = file.place().identity();
        return frames.stream().anyMatch(frame -> frame.identity.equals(identity));
    }

    /** Whether the statements at this place count. */
    public boolean isActive() {
        return frames.element().branches.isActive();
    }

    /** Whether the rest of the present file is left unread. */
    public boolean hasQuit() {
        return frames.element().quit || overLimit;
    }

    /** What psql would send for the text of a chunk. */
    public SentText send(String written) {
        return new Interpolation(written, this, List.of()).run();
    }

    /** Follows a line that starts with a backslash. */
    public void follow(String line, Host host) {
        for (PsqlCommand command : PsqlCommand.of(line)) {
            if (hasQuit() || followLocally(command)) {
                continue;
            }
            switch (command.name()) {
                case "i", "include" -> host.include(locate(command, false));
                case "ir", "include_relative" -> host.include(locate(command, true));
                case "cd" -> directory = directory.resolve(path(command));
                case "q", "quit" -> frames.element().quit = true;
                default -> {
                    if (!host.follow(command)) {
                        throw new PistaException("the psql command \\" + command.name() + " is not supported");
                    }
                }
            }
        }
    }

    /** Follows commands that interrupt a statement, and gives the one that sends it, if any does. */
    @Nullable
    PsqlCommand followInsideStatement(String line) {
        PsqlCommand sender = null;
        for (PsqlCommand command : PsqlCommand.of(line)) {
            if (isActive()
                    && Set.of("g", "gx", "gset", "gexec")
                            .contains(command.name().replace(";", ""))) {
                sender = new PsqlCommand(command.name().replace(";", ""), command.rest());
            } else if (!followLocally(command)) {
                throw new PistaException("the psql command \\" + command.name()
                        + " is not supported inside a statement; is a semicolon missing before it?");
            }
        }
        return sender;
    }

    void spend(int chars) {
        repeatedChars += Math.max(chars, LEAST_CHARS);
        if (repeatedChars > MOST_REPEATED_CHARS) {
            overLimit = true;
            throw new PistaException("variables and repeated includes add more than the limit of "
                    + (MOST_REPEATED_CHARS >> 20) + " MB to the files");
        }
    }

    private boolean followLocally(PsqlCommand command) {
        if (Branches.isBranching(command)) {
            frames.element().branches.follow(command, variables);
        } else if (isActive()) {
            List<String> words = command.words();
            switch (command.name()) {
                case "set" -> set(command);
                case "unset" -> variables.set(words.get(0), null);
                case "getenv" -> variables.setUnknown(words.get(0), "the environment", false);
                case "prompt" -> variables.setUnknown(words.get(words.size() - 1), "\\prompt", true);
                default -> {
                    return HARMLESS.matcher(command.name()).matches();
                }
            }
        }
        return true;
    }

    private void set(PsqlCommand command) {
        List<String> arguments;
        try {
            arguments = command.arguments(variables);
        } catch (PistaException unknown) {
            String source = command.rest().contains("`") ? "a shell command" : "a \\set that cannot be followed";
            variables.setUnknown(command.words().get(0), source, true);
            return;
        }
        if (!arguments.isEmpty()) {
            variables.set(arguments.get(0), String.join("", arguments.subList(1, arguments.size())));
        }
    }

    /** After the working directory, {@code \i} also tries the folders that psql may have been meant to start in. */
    private SourceFile locate(PsqlCommand command, boolean relative) {
        Path path = path(command);
        SourceFile.Place here = frames.element().file.place();
        SourceFile found = relative ? here.beside(path) : here.inWorkingDirectory(directory.resolve(path));
        for (Frame frame : frames) {
            found = found != null || relative ? found : frame.file.place().beside(directory.resolve(path));
        }
        if (found == null) {
            throw new PistaException("cannot include " + path + ": there is no such file "
                    + (relative ? "" : "in the working directory or ") + "beside "
                    + frames.element().file.name());
        }
        requireEnd(found);
        return found;
    }

    /** A file may include itself again once a variable has changed, which is how a script guards against repeats. */
    private void requireEnd(SourceFile file) {
        String identity = file.place().identity();
        if (frames.stream()
                .anyMatch(
                        frame -> frame.identity.equals(identity) && frame.variablesAtStart.equals(variables.state()))) {
            throw new PistaException(file.name() + " includes itself"
                    + (frames.element().identity.equals(identity)
                            ? ""
                            : " through " + frames.element().file.name()));
        } else if (frames.size() > DEEPEST_INCLUDE) {
            overLimit = true;
            throw new PistaException("files include each other more than " + DEEPEST_INCLUDE + " deep");
        } else if (entered.contains(identity)) {
            spend(Math.max(file.text().length(), LEAST_CHARS * LEAST_CHARS));
        }
    }

    private Path path(PsqlCommand command) {
        List<String> arguments = command.arguments(variables);
        String name = arguments.isEmpty() ? "" : arguments.get(0).replaceFirst(";+$", "");
        if (name.isEmpty()) {
            throw new PistaException("\\" + command.name() + " needs a path");
        }
        try {
            return Path.of(name.startsWith("~/") ? System.getProperty("user.home") + name.substring(1) : name);
        } catch (InvalidPathException e) {
            throw new PistaException("not a path: " + e.getReason(), e);
        }
    }
}
