package dev.pista.engine.parse;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.parse.psql.PsqlCommand;
import dev.pista.engine.parse.psql.PsqlVariables;
import dev.pista.engine.parse.script.TransactionEffect;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows where a script's declarations would end up. They must all reach one database, and stay there. */
final class Destination {
    private static final Pattern DATABASE_KEYWORD = Pattern.compile("\\bdbname\\s*=\\s*(?:'([^']*)'|([^\\s\"]+))");

    /** Empty for the one that psql starts in. */
    private String database = "";

    private @Nullable Position connect;
    private @Nullable String declaredIn;
    private boolean inTransaction;
    private boolean declaredInTransaction;
    private final Set<String> savepointsWithoutDeclarations = new HashSet<>();

    void connect(PsqlCommand command, PsqlVariables variables, Position position) {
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

    /** Notes a statement that declares something, and gives the error if it is the first in a second database. */
    Optional<Diagnostic> declare() {
        declaredInTransaction = inTransaction;
        savepointsWithoutDeclarations.clear();
        boolean second = declaredIn != null && !declaredIn.equals(database);
        declaredIn = database;
        return second
                ? Optional.of(Diagnostic.error(
                        "this \\connect puts the declarations after it in a second database; plan each database from files of its own",
                        connect))
                : Optional.empty();
    }

    /** Follows a statement about the transaction, and says whether it takes declarations back. */
    boolean rollsBack(TransactionEffect effect, String statement) {
        List<Token> tokens = Tokens.of(statement);
        String savepoint = tokens.get(tokens.size() - 1).value();
        if (effect == TransactionEffect.SAVEPOINT) {
            savepointsWithoutDeclarations.add(savepoint);
            return false;
        } else if (effect == TransactionEffect.ROLLBACK_TO_SAVEPOINT) {
            return declaredInTransaction && !savepointsWithoutDeclarations.contains(savepoint);
        }
        boolean lost = declaredInTransaction && effect == TransactionEffect.ROLLBACK;
        inTransaction = effect == TransactionEffect.BEGIN;
        declaredInTransaction &= inTransaction;
        return lost;
    }
}
