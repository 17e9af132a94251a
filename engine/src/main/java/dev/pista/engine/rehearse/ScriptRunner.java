package dev.pista.engine.rehearse;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.connect.Connections;
import dev.pista.engine.connect.ServerErrors;
import dev.pista.engine.files.SchemaFiles;
import dev.pista.engine.parse.script.Chunk;
import dev.pista.engine.parse.script.Lexeme;
import dev.pista.engine.parse.script.Lines;
import dev.pista.engine.parse.script.Span;
import dev.pista.engine.parse.script.Splitter;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.util.PSQLException;

/** Runs a script statement by statement, as {@code psql -v ON_ERROR_STOP=1} would, without leaving its database. */
final class ScriptRunner {
    private static final int DEEPEST_INCLUDE = 32;
    private static final Pattern COMMAND = Pattern.compile("\\\\([a-zA-Z_]+|.?)(.*)", Pattern.DOTALL);
    private static final Pattern COPY_FROM_FILE =
            Pattern.compile("(?is)(.*\\bfrom)\\s+(?!program\\b|pstdin\\b)(?:'([^']*)'|([^\\s;]+))(.*)");

    /** These only shape what psql prints. */
    private static final Pattern HARMLESS = Pattern.compile(
            "d\\w*|echo|qecho|warn|timing|pset|[xtaCfHTlopz]|out|print|encoding|conninfo|restrict|unrestrict|sf|sv");

    private final Connection connection;
    private final boolean embedded;
    private final Cancellation cancellation;
    private final List<Diagnostic> warnings = new ArrayList<>();
    private final PsqlVariables variables = new PsqlVariables();
    private int depth;
    private boolean quit;

    /** One statement or command, and where it stands. */
    private record Item(Chunk chunk, Position position, Path folder) {
        String code() {
            return chunk.text().substring(chunk.code().get(0).start(), chunk.codeEnd());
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
        quit = false;
        runIncluded(script, folder);
        try {
            if (variables.hasOpenBlock() && !quit) {
                throw new PistaException(script.name() + " ends inside an \\if");
            }
            if (connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE) {
                throw new PistaException(script.name() + " ends inside a transaction; it lacks a COMMIT");
            }
            Connections.execute(connection, "DISCARD ALL");
        } catch (SQLException e) {
            cancellation.throwIfRequested();
            throw new PistaException(script.name() + ": " + ServerErrors.describe(e), e);
        }
    }

    private void runIncluded(SourceFile script, Path folder) {
        Splitter splitter = new Splitter(script.text());
        Lines lines = new Lines(script.text());
        int offset = 0;
        while (offset < script.text().length() && !quit) {
            cancellation.throwIfRequested();
            Chunk chunk = splitter.chunkAt(offset);
            if (!chunk.code().isEmpty()) {
                Lexeme first = chunk.code().get(0);
                Span span = lines.span(offset + first.start(), offset + first.end());
                Position position = new Position(
                        script.name(), span.line() + 1, span.column() + 1, span.start(), span.end() - span.start());
                attempt(new Item(chunk, position, folder));
            }
            offset += chunk.text().length();
        }
    }

    private void attempt(Item item) {
        try {
            run(item);
        } catch (SQLException | IOException e) {
            cancellation.throwIfRequested();
            String message = e instanceof SQLException error ? ServerErrors.describeFully(error) : e.toString();
            if (!variables.isOff("ON_ERROR_STOP")) {
                throw new PistaException(List.of(Diagnostic.error(message + advice(e), item.position())));
            }
            warnings.add(Diagnostic.warning(message, item.position()));
        } catch (PistaException e) {
            cancellation.throwIfRequested();
            throw e.diagnostics().get(0).position() != null
                    ? e
                    : new PistaException(List.of(Diagnostic.error(String.valueOf(e.getMessage()), item.position())));
        }
    }

    private void run(Item item) throws SQLException, IOException {
        Chunk.Form form = item.chunk().form();
        if (item.code().startsWith("\\") && form == Chunk.Form.PSQL_COMMAND) {
            command(item);
        } else if (!variables.isActive()) {
            return;
        } else if (form == Chunk.Form.COPY_DATA) {
            copy(item.code().replaceFirst("^\\\\", ""), item.data());
        } else if (form == Chunk.Form.PSQL_QUERY) {
            query(item);
        } else {
            statement(variables.interpolate(item.code()), item);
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

    private void command(Item item) throws SQLException, IOException {
        MatchResult command = parts(item.code());
        String name = command.group(1);
        List<String> arguments = variables.arguments(command.group(2));
        if (Set.of("if", "elif", "else", "endif").contains(name)) {
            variables.branch(name, arguments);
            return;
        }
        if (!variables.isActive() || HARMLESS.matcher(name).matches()) {
            return;
        }
        if (name.equals("!") || command.group(2).contains("`")) {
            throw new PistaException("shell commands are not run");
        }
        String first = arguments.isEmpty() ? "" : arguments.get(0);
        switch (name) {
            case "set" -> variables.set(first, arguments.stream().skip(1).collect(joining()));
            case "unset" -> variables.set(first, null);
            case "i", "include", "ir", "include_relative" -> include(locate(first, item));
            case "copy" -> copyFromFile(command.group(2), item);
            case "q", "quit" -> quit = true;
            case "c", "connect" ->
                warnings.add(Diagnostic.warning("skipped: the script stays in the scratch database", item.position()));
            default -> throw new PistaException("the psql command \\" + name + " is not supported");
        }
    }

    /** A query that ends in {@code \g}, {@code \gset} or {@code \gexec}. */
    private void query(Item item) throws SQLException {
        String rest = item.chunk().text().substring(item.chunk().codeEnd());
        MatchResult command = parts(rest.substring(rest.lastIndexOf("\\g")));
        String sql = variables.interpolate(item.code());
        if (!command.group(1).equals("gset") && !command.group(1).equals("gexec")) {
            statement(sql, item);
            return;
        }
        List<String> generated = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSet rows = statement.executeQuery(sql);
            ResultSetMetaData columns = rows.getMetaData();
            while (rows.next()) {
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    if (command.group(1).equals("gset")) {
                        variables.set(command.group(2).strip() + columns.getColumnLabel(i), rows.getString(i));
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

    private void include(Path file) {
        if (++depth > DEEPEST_INCLUDE) {
            throw new PistaException("files include each other more than " + DEEPEST_INCLUDE + " deep");
        }
        runIncluded(
                SchemaFiles.read(file, file.toString()),
                requireNonNull(file.toAbsolutePath().getParent()));
        depth--;
    }

    private void copyFromFile(String arguments, Item item) throws SQLException, IOException {
        Matcher from = COPY_FROM_FILE.matcher(arguments);
        if (!from.matches() || arguments.strip().startsWith("(")) {
            warnings.add(Diagnostic.warning("skipped: it would reach beyond the scratch database", item.position()));
            return;
        }
        Path file = locate(from.group(2) != null ? from.group(2) : from.group(3), item);
        copy(
                "COPY" + from.group(1) + " STDIN" + from.group(4),
                SchemaFiles.read(file, file.toString()).text());
    }

    private void copy(String sql, String data) throws SQLException, IOException {
        connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql, new StringReader(data));
    }

    /** Beside the script, or else where psql's {@code \i} looks: in the working directory. */
    private static Path locate(String file, Item item) {
        Path beside = item.folder().resolve(file);
        return Files.exists(beside) || !Files.exists(Path.of(file)) ? beside : Path.of(file);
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

    private static MatchResult parts(String command) {
        return COMMAND.matcher(command).results().findFirst().orElseThrow();
    }
}
