package dev.pista.engine.source;

import dev.pista.engine.source.psql.ConnectedDatabase;
import dev.pista.engine.source.psql.PsqlCommand;
import dev.pista.engine.source.psql.PsqlVariables;
import dev.pista.engine.source.script.TransactionEffect;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Follows where a script's declarations would end up. They must all reach one database, and stay there. */
final class Destination {
    private final ConnectedDatabase database = new ConnectedDatabase();
    private boolean inTransaction;
    private boolean declaredInTransaction;
    private final Set<String> savepointsWithoutDeclarations = new HashSet<>();

    void connect(PsqlCommand command, PsqlVariables variables, Position position) {
        database.connect(command, variables, position);
    }

    /** Notes a statement that declares something, and gives the error if it is the first in a second database. */
    Optional<Diagnostic> declare() {
        declaredInTransaction = inTransaction;
        savepointsWithoutDeclarations.clear();
        return database.declare();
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
