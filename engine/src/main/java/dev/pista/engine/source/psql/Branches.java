package dev.pista.engine.source.psql;

import dev.pista.engine.text.Booleans;
import dev.pista.engine.text.PistaException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;

/** The open {@code \if} blocks of one file. */
final class Branches {
    private enum State {
        RUNNING,
        WAITING,
        /** A branch has run, or the whole block is inside one that does not. */
        DONE
    }

    private record Block(State state, boolean sawElse) {}

    private final Deque<Block> blocks = new ArrayDeque<>();

    static boolean isBranching(PsqlCommand command) {
        return Set.of("if", "elif", "else", "endif").contains(command.name());
    }

    boolean isActive() {
        return blocks.isEmpty() || blocks.element().state() == State.RUNNING;
    }

    boolean isOpen() {
        return !blocks.isEmpty();
    }

    void follow(PsqlCommand command, PsqlVariables variables) {
        String name = command.name();
        if (name.equals("if")) {
            blocks.push(new Block(isActive() ? State.WAITING : State.DONE, false));
        } else if (blocks.isEmpty()) {
            throw new PistaException("\\" + name + " has no \\if");
        } else if (name.equals("endif")) {
            blocks.pop();
            return;
        } else if (blocks.element().sawElse()) {
            throw new PistaException("\\" + name + " cannot come after \\else");
        }
        boolean isElse = name.equals("else");
        State before = blocks.pop().state();
        // No branch is read if the condition turns out to be an error.
        blocks.push(new Block(State.DONE, isElse));
        if (before == State.WAITING) {
            State state = isElse || holds(command, variables) ? State.RUNNING : State.WAITING;
            blocks.pop();
            blocks.push(new Block(state, isElse));
        }
    }

    private static boolean holds(PsqlCommand command, PsqlVariables variables) {
        String condition = String.join(" ", command.arguments(variables));
        Boolean truth = Booleans.read(condition);
        if (truth == null) {
            throw new PistaException(
                    "the condition of \\" + command.name() + " must be true or false, not \"" + condition + "\"");
        }
        return truth;
    }
}
