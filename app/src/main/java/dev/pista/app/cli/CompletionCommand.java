package dev.pista.app.cli;

import java.util.List;
import picocli.AutoComplete;

/** {@code pista completion} */
final class CompletionCommand implements Command {
    /** picocli's script knows only {@code --flag value}. */
    private static final String WITH_EQUALS = """

            # bash takes --flag=value as three words.
            function _pista() {
              if [ "${COMP_WORDS[COMP_CWORD]}" = "=" ]; then
                COMP_WORDS[COMP_CWORD]=
              elif [ "${COMP_WORDS[COMP_CWORD-1]}" = "=" ]; then
                COMP_WORDS[COMP_CWORD-1]=${COMP_WORDS[COMP_CWORD-2]}
              fi
              _complete_pista
            }
            complete -F _pista -o default pista
            """;

    private final List<Command> commands;

    CompletionCommand(List<Command> commands) {
        this.commands = commands;
    }

    @Override
    public String name() {
        return "completion";
    }

    @Override
    public Exit run(Invocation invocation) {
        invocation
                .output()
                .text(AutoComplete.bash("pista", new CommandSpecs(HelpTexts.load()).of(commands)) + WITH_EQUALS);
        return Exit.SUCCESS;
    }
}
