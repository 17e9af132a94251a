package dev.pista.engine.workflow.rehearse;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.source.psql.ConnectedDatabase;
import dev.pista.engine.source.psql.PsqlCommand;
import dev.pista.engine.source.psql.PsqlSession;
import dev.pista.engine.source.psql.SentText;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.source.script.LineEnds;
import dev.pista.engine.source.script.Lines;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.util.PSQLException;

/** Runs a script statement by statement, as {@code psql -v ON_ERROR_STOP=1} would, without leaving its database. */
final class ScriptRunner {
    private static final Pattern COPY_FROM_FILE =
            Pattern.compile("(?is)(.*\\bfrom)\\s+(?!program\\b|pstdin\\b)(?:'([^']*)'|([^\\s;]+))(.*)");

    /** Grows whenever the database gets an object. Roles and other databases do not count. */
    private static final String NEWEST_OBJECT = """
            SELECT coalesce(max(oid::int8), 0) FROM (
                SELECT objid FROM pg_catalog.pg_depend UNION ALL SELECT oid FROM pg_catalog.pg_namespace WHERE nspname !~ '^pg_'
            ) made(oid) WHERE oid >= 16384""";

    private final Connection connection;
    private final boolean embedded;
    private final Cancellation cancellation;
    private final List<Diagnostic> warnings = new ArrayList<>();
    private final PsqlSession psql = new PsqlSession();
    private final ConnectedDatabase database = new ConnectedDatabase();
    private boolean hasConnected;
    private long newestObject;

    /** One statement or command, and where it stands. */
    private record Item(Chunk chunk, Position position, SourceFile file, String lineEnd) {
        /** Without a closing semicolon. */
        String code() {
            int end = chunk.form() == Chunk.Form.PSQL_QUERY ? chunk.text().length() : chunk.codeEnd();
            return chunk.text().substring(chunk.code().get(0).start(), end).replace(lineEnd, LineEnds.LF);
        }

        /** The rows of a {@code COPY}, between the line of the statement and the line that ends them. */
        String data() {
            String rest = chunk.text().substring(chunk.codeEnd());
            int end = chunk.closed() ? rest.lastIndexOf("\\.") : rest.length();
            return rest.substring(Math.min(rest.indexOf('\n') + 1, end), end);
        }
    }

    /** On a server that is {@code embedded}, scripts may change roles, and the roles that they name are made for them. */
    ScriptRunner(Connection connection, boolean embedded, Cancellation cancellation) {
        this.connection = connection;
        this.embedded = embedded;
        this.cancellation = cancellation;
    }

    /** What was skipped or made up so far. */
    List<Diagnostic> warnings() {
        return List.copyOf(warnings);
    }

    /** Runs a script, and leaves the session as new. The files that it includes are looked for in the folder. */
    void run(SourceFile script, Path folder) {
        runIncluded(SchemaFiles.at(
                Path.of(""), folder.resolve(Path.of(script.name()).getFileName()), script));
        try {
            if (isInTransaction()) {
                throw new PistaException(script.name() + " ends inside a transaction; it lacks a COMMIT");
            }
            Connections.execute(connection, "DISCARD ALL");
            if (hasConnected) {
                requireOneDatabase();
            }
        } catch (SQLException e) {
            cancellation.throwIfRequested();
            throw new PistaException(script.name() + ": " + ServerErrors.describe(e), e);
        }
    }

    private void runIncluded(SourceFile script) {
        psql.enter(script);
        String lineEnd = LineEnds.of(script.text());
        Splitter splitter = new Splitter(script.text());
        Lines lines = new Lines(script.text());
        int offset = 0;
        while (offset < script.text().length() && !psql.hasQuit()) {
            cancellation.throwIfRequested();
            Chunk chunk = splitter.chunkAt(offset);
            if (!chunk.code().isEmpty()) {
                Lexeme first = chunk.code().get(0);
                Span span = lines.span(offset + first.start(), offset + first.end());
                Position position = new Position(
                        script.name(), span.line() + 1, span.column() + 1, span.start(), span.end() - span.start());
                attempt(new Item(chunk, position, script, lineEnd));
            }
            offset += chunk.text().length();
        }
        psql.leave();
    }

    private void attempt(Item item) {
        try {
            run(item);
        } catch (SQLException | IOException e) {
            failed(e, item);
        } catch (PistaException e) {
            cancellation.throwIfRequested();
            throw e.diagnostics().get(0).position() != null
                    ? e
                    : new PistaException(List.of(Diagnostic.error(String.valueOf(e.getMessage()), item.position())));
        }
    }

    private void failed(Exception e, Item item) {
        cancellation.throwIfRequested();
        String message = e instanceof SQLException error ? ServerErrors.describeFully(error) : e.toString();
        if (!psql.variables().isOff("ON_ERROR_STOP")) {
            throw new PistaException(List.of(Diagnostic.error(message + advice(e), item.position())));
        }
        warnings.add(Diagnostic.warning(message, item.position()));
    }

    private void run(Item item) throws SQLException, IOException {
        Chunk.Form form = item.chunk().form();
        if (form == Chunk.Form.PSQL_COMMAND) {
            psql.follow(item.code(), new Commands(item));
        } else if (form == Chunk.Form.COPY_DATA) {
            if (psql.isActive()) {
                copy(
                        item.code().startsWith("\\")
                                ? item.code().substring(1)
                                : psql.send(item.code()).text(),
                        item.data());
            }
        } else if (item.chunk().needsPsql()) {
            send(psql.send(item.code()), item);
        } else if (psql.isActive()) {
            statement(item.code(), item);
        }
    }

    private void statement(String sql, Item item) throws SQLException {
        List<Token> tokens = sql.regionMatches(true, 0, "insert", 0, 6) ? List.of() : Tokens.of(sql);
        if (Confinement.escapes(tokens, embedded)) {
            warnings.add(Diagnostic.warning("skipped: it would reach beyond the scratch database", item.position()));
            return;
        }
        // The text is UTF-8 by now, whatever it says of itself, and the driver would hang up on any other encoding.
        if (tokens.size() > 1 && tokens.get(0).is("set") && tokens.get(1).is("client_encoding")) {
            return;
        }
        for (String role : embedded ? Confinement.rolesNeeded(tokens) : List.<String>of()) {
            if (ScratchDatabase.ensureRole(connection, role)) {
                warnings.add(Diagnostic.warning("no script creates the role " + quote(role), item.position()));
            }
        }
        Connections.execute(connection, sql);
    }

    /** Follows the commands of one line that concern more than psql itself. */
    private final class Commands implements PsqlSession.Host {
        private final Item item;

        Commands(Item item) {
            this.item = item;
        }

        @Override
        public void include(SourceFile file) {
            runIncluded(file);
        }

        @Override
        public boolean follow(PsqlCommand command) {
            switch (command.name()) {
                case "!" -> throw new PistaException("shell commands are not run");
                case "c", "connect" -> {
                    try {
                        connect(command, item);
                    } catch (SQLException e) {
                        failed(e, item);
                    }
                }
                case "copy" -> {
                    try {
                        copyFromFile(command.rest(), item);
                    } catch (SQLException | IOException e) {
                        failed(e, item);
                    }
                }
                default -> {
                    return false;
                }
            }
            return true;
        }
    }

    /** The scratch database stands for the one database in which the scripts create something. */
    private void connect(PsqlCommand command, Item item) throws SQLException {
        if (isInTransaction()) {
            Connections.execute(connection, "ROLLBACK");
        }
        Connections.execute(connection, "DISCARD ALL");
        requireOneDatabase();
        database.connect(command, psql.variables(), item.position());
        hasConnected = true;
        warnings.add(Diagnostic.warning("skipped: the script stays in the scratch database", item.position()));
    }

    private void requireOneDatabase() throws SQLException {
        long newest = Long.parseLong(Connections.value(connection, NEWEST_OBJECT));
        if (newest > newestObject) {
            newestObject = newest;
            database.declare().ifPresent(error -> {
                throw new PistaException(List.of(error));
            });
        }
    }

    private boolean isInTransaction() throws SQLException {
        return connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE;
    }

    /** A statement with variables, or a query that ends in {@code \g}, {@code \gset} or {@code \gexec}. */
    private void send(SentText sent, Item item) throws SQLException {
        String sql = sent.text();
        PsqlCommand sender = sent.sender();
        if (sender == null || (!sender.name().equals("gset") && !sender.name().equals("gexec"))) {
            // A variable may hold several statements, and each must be looked at.
            Splitter splitter = new Splitter(sql);
            for (int offset = 0; offset < sql.length(); ) {
                Chunk chunk = splitter.chunkAt(offset);
                if (!chunk.code().isEmpty()) {
                    statement(new Item(chunk, item.position(), item.file(), LineEnds.LF).code(), item);
                }
                offset += chunk.text().length();
            }
            return;
        }
        List<String> generated = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSet rows = statement.executeQuery(sql);
            ResultSetMetaData columns = rows.getMetaData();
            while (rows.next()) {
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    if (sender.name().equals("gset")) {
                        psql.variables().set(sender.rest().strip() + columns.getColumnLabel(i), rows.getString(i));
                    } else if (rows.getString(i) != null) {
                        generated.add(rows.getString(i));
                    }
                }
            }
        }
        for (String statement : generated) {
            statement(statement, item);
        }
    }

    private void copyFromFile(String arguments, Item item) throws SQLException, IOException {
        Matcher from = COPY_FROM_FILE.matcher(arguments);
        if (!from.matches() || arguments.strip().startsWith("(")) {
            warnings.add(Diagnostic.warning("skipped: it would reach beyond the scratch database", item.position()));
            return;
        }
        Path path = Path.of(from.group(2) != null ? from.group(2) : from.group(3));
        SourceFile beside = item.file().place().beside(path);
        SourceFile rows = beside != null ? beside : SchemaFiles.read(path, path.toString());
        copy("COPY" + from.group(1) + " STDIN" + from.group(4), rows.text());
    }

    private void copy(String sql, String data) throws SQLException, IOException {
        connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql, new StringReader(data));
    }

    private String advice(Exception failure) {
        boolean lacksExtension = failure instanceof PSQLException error
                && error.getServerErrorMessage() != null
                && "extension.c".equals(error.getServerErrorMessage().getFile())
                && Set.of("0A000", "58P01").contains(error.getSQLState());
        return embedded && lacksExtension
                ? "\nThe embedded server lacks it; use --scratch with a server that has it."
                : "";
    }
}
