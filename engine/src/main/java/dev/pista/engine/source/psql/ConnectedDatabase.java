package dev.pista.engine.source.psql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows {@code \connect}, since all that a script declares must reach one database. */
public final class ConnectedDatabase {
    private static final Pattern DATABASE_KEYWORD = Pattern.compile("\\bdbname\\s*=\\s*(?:'([^']*)'|([^\\s\"]+))");

    /** Empty for the one that psql starts in. */
    private String database = "";

    private @Nullable Position connect;
    private @Nullable String declaredIn;

    public void connect(PsqlCommand command, PsqlVariables variables, Position position) {
        if (command.rest().strip().matches(":\"?DBNAME\\b.*")) {
            return;
        }
        List<String> arguments;
        try {
            arguments = command.arguments(variables);
        } catch (PistaException unknown) {
            arguments = List.of(command.rest().strip());
        }
        arguments = arguments.stream()
                .filter(word -> !word.startsWith("-reuse-previous"))
                .toList();
        String first = arguments.isEmpty() ? "-" : arguments.get(0);
        Matcher keyword = DATABASE_KEYWORD.matcher(first);
        String name = keyword.find()
                ? requireNonNullElse(keyword.group(1), keyword.group(2))
                : first.replaceAll("\"|;+$", "");
        String server =
                arguments.stream().skip(2).filter(word -> !word.equals("-")).collect(joining(":"));
        String target = (name.equals("-") ? database : name) + (server.isEmpty() ? "" : " at " + server);
        if (!target.equals(database)) {
            database = target;
            connect = position;
        }
    }

    /** Notes that something is declared now, and gives the error if it is the first in a second database. */
    public Optional<Diagnostic> declare() {
        boolean second = declaredIn != null && !declaredIn.equals(database);
        declaredIn = database;
        return second
                ? Optional.of(Diagnostic.error(
                        "this \\connect puts the declarations after it in a second database; plan each database from files of its own",
                        connect))
                : Optional.empty();
    }
}
