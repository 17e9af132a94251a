package dev.pista.app.cli;

import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.List;

/** One command of {@code pista}. Its help is in {@code help.properties}, and {@link Cli} lists them all. */
interface Command {
    String name();

    default List<ConfigKey> options() {
        return List.of();
    }

    /** The values of {@code --format} that it takes, if it has that option. */
    default List<String> formats() {
        return List.of("text", "json", "script");
    }

    default Operands operands() {
        return Operands.NONE;
    }

    /** An expected failure is a {@link PistaException} or a {@link UsageException}. */
    Exit run(Invocation invocation);

    /** What follows the options. */
    record Operands(String label, int fewest, int most) {
        static final Operands NONE = new Operands("", 0, 0);

        /** None need be given where a project's config file names them. */
        static final Operands FILES = new Operands("FILE", 0, Integer.MAX_VALUE);
    }
}
