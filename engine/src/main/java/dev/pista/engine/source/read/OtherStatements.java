package dev.pista.engine.source.read;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.source.script.Suggestions;
import dev.pista.engine.source.script.TransactionEffect;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recognises by their first words the statements that declare nothing that is managed. */
final class OtherStatements {
    static final String CONFLICT = "this is a merge conflict marker; resolve the conflict first";
    static final String RUN_OR_IMPORT =
            "put -- pista:execute above it to have it run, or turn the script into declarations with pista import";

    private static final Set<String> IN_GRAMMAR =
            words("create alter drop comment grant revoke set reset cluster refresh");
    private static final Set<String> TRANSACTION = words("begin start commit end abort");
    private static final Set<String> TRANSACTION_MODES = words(
            "work transaction isolation level serializable repeatable read committed uncommitted only write not deferrable and no chain");
    private static final Set<String> NO_SCHEMA = words(
            "insert update delete merge copy truncate with analyze analyse vacuum reindex lock discard checkpoint show savepoint release notify listen unlisten");
    private static final Set<String> UNREAD = words(
            "do call select values table explain prepare execute deallocate declare fetch move close load import security reassign rollback");
    private static final Set<String> FIRST_WORDS = Stream.of(IN_GRAMMAR, TRANSACTION, NO_SCHEMA, UNREAD)
            .flatMap(Set::stream)
            .collect(toSet());
    private static final Set<String> UNMANAGED_KINDS = words(
            "role user group database tablespace language trusted procedural subscription access conversion transform system large owned parameter");
    private static final Set<String> DATA_FUNCTIONS =
            words("lo_create lo_open lowrite lo_close lo_unlink pg_restore_relation_stats pg_restore_attribute_stats");
    private static final Map<String, String> SECOND_WORDS =
            Map.of("insert", "into", "delete", "from", "merge", "into", "start", "transaction");

    private OtherStatements() {}

    /** Deals with the statement, unless it is one for the grammar. */
    static boolean read(StatementScope in) {
        Chunk chunk = in.source().chunk();
        String first = chunk.word(0);
        if (IN_GRAMMAR.contains(first)) {
            return readUnmanaged(in, first);
        }
        requireKnownStart(in.source());
        TokenChecks.checkNoStatementWithin(in.source(), 1);
        TransactionEffect effect = TransactionEffect.of(chunk);
        if (effect == TransactionEffect.COMMIT || effect == TransactionEffect.ROLLBACK) {
            in.setSettings(in.settings().endOfTransaction());
        }
        if (TRANSACTION.contains(first)) {
            requireTransactionModes(in.source());
            in.skip(first.toUpperCase(Locale.ROOT));
        } else if (NO_SCHEMA.contains(first)) {
            if (first.equals("with")) {
                in.leaveUnread(UnreadStatement.Form.QUERY);
            }
            in.skip(first.toUpperCase(Locale.ROOT));
        } else if (first.equals("select") && (restoresData(chunk) || onlyPrints(chunk))) {
            in.skip("SELECT");
        } else if (!first.equals("select") || !SettingReader.readCall(in)) {
            in.unsupported(RUN_OR_IMPORT);
            in.leaveUnread(UnreadStatement.Form.CODE);
        }
        return true;
    }

    /** Deals with what psql, rather than the server, would read. */
    static void readScriptLine(StatementScope in) {
        Chunk chunk = in.source().chunk();

        switch (chunk.form()) {
            case CONFLICT_MARKER -> throw new Mistake(CONFLICT);
            case COPY_DATA -> {
                if (!chunk.closed()) {
                    throw new Mistake("the rows of this COPY have no end: a line with \\. is missing");
                }
                in.skip("COPY");
            }
            case PSQL_QUERY, PSQL_COMMAND, SQL -> {
                // ScriptWalk follows these.
            }
        }
    }

    static void requireKnownStart(Source source) {
        Chunk chunk = source.chunk();
        String first = chunk.word(0);
        if (!FIRST_WORDS.contains(first)
                && !(chunk.code().get(0).lexerType() == SqlParser.OPEN && chunk.has(1, "select"))) {
            throw source.syntaxError(
                    0,
                    Suggestions.nearest(first, FIRST_WORDS)
                            .map(word -> "did you mean " + word.toUpperCase(Locale.ROOT) + "?")
                            .orElse(""));
        }
        String second = SECOND_WORDS.get(first);
        boolean lacksSet = first.equals("update") && chunk.code().stream().noneMatch(lexeme -> lexeme.is("set"));
        if (lacksSet || (second != null && !chunk.has(1, second))) {
            throw source.syntaxError(1, "");
        }
    }

    /** The calls by which a dump fills large objects and the planner's statistics. */
    private static boolean restoresData(Chunk chunk) {
        int at = chunk.has(2, "from") ? 3 : 1;
        return chunk.has(at, "pg_catalog") && DATA_FUNCTIONS.contains(chunk.word(at + 2));
    }

    /** A query that calls nothing and names no table, such as {@code SELECT 'Loading users' AS step}. */
    private static boolean onlyPrints(Chunk chunk) {
        return chunk.code().stream()
                .noneMatch(lexeme -> lexeme.lexerType() == SqlParser.OPEN || lexeme.is("from") || lexeme.is("into"));
    }

    private static void requireTransactionModes(Source source) {
        List<Lexeme> code = source.chunk().code();
        for (int i = 1; i < code.size(); i++) {
            if (!TRANSACTION_MODES.contains(code.get(i).word()) && code.get(i).lexerType() != SqlParser.COMMA) {
                throw source.syntaxError(i, "");
            }
        }
    }

    private static boolean readUnmanaged(StatementScope in, String first) {
        Chunk chunk = in.source().chunk();
        boolean ofSession = first.equals("set") || first.equals("reset");
        if (ofSession && isSessionState(chunk)) {
            in.skip(first.toUpperCase(Locale.ROOT));
        } else if (first.equals("cluster") && chunk.code().stream().noneMatch(lexeme -> lexeme.is("using"))) {
            in.skip("CLUSTER");
        } else if (!ofSession && isUnmanaged(chunk, first)) {
            in.unsupported("");
        } else {
            return false;
        }
        TokenChecks.checkNoStatementWithin(in.source(), 1);
        return true;
    }

    private static boolean isSessionState(Chunk chunk) {
        int at = chunk.has(1, "local") || chunk.has(1, "session") ? 2 : 1;
        return words("authorization characteristics transaction constraints names xml session")
                .contains(chunk.word(at));
    }

    private static boolean isUnmanaged(Chunk chunk, String first) {
        if (first.equals("grant") || first.equals("revoke") || chunk.has(2, "privileges")) {
            int on = IntStream.range(0, chunk.code().size())
                    .filter(i -> chunk.has(i, "on"))
                    .findFirst()
                    .orElse(-1);
            String next = chunk.word(on + 2);
            boolean namesTable =
                    next.equals("to") || next.equals("from") || (next.isEmpty() && !isQuotedName(chunk, on + 2));
            return on < 0 ? !chunk.has(0, "alter") : UNMANAGED_KINDS.contains(chunk.word(on + 1)) && !namesTable;
        }
        int at = first.equals("comment") ? 2 : chunk.has(1, "or") ? 3 : 1;
        return UNMANAGED_KINDS.contains(chunk.word(at))
                || (chunk.has(at, "default") && chunk.has(at + 1, "conversion"))
                || (first.equals("alter")
                        && (chunk.has(2, "all") || chunk.has(3, "all"))
                        && (chunk.has(3, "in") || chunk.has(4, "in")));
    }

    private static boolean isQuotedName(Chunk chunk, int index) {
        return index < chunk.code().size() && chunk.code().get(index).lexerType() == SqlParser.QUOTED_NAME;
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" ", -1));
    }
}
