package dev.pista.engine.database.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PasswordUtil;

/**
 * A PostgreSQL server that listens on loopback only, behind a generated password. It stops, and its data is deleted,
 * when it is closed or this process ends in any way.
 */
public final class EmbeddedServer implements AutoCloseable {
    private static final String SUPERUSER = "postgres";
    private static final int PORT_ATTEMPTS = 5;
    private static final String SETTINGS = """
            listen_addresses = '127.0.0.1'
            unix_socket_directories = ''
            fsync = off
            full_page_writes = off
            synchronous_commit = off
            max_locks_per_transaction = 1024
            dynamic_shared_memory_type = %s
            """.formatted(Programs.isUnix() ? "mmap" : "windows");
    /** Its input is a pipe from this process, so it wakes even if that is killed. */
    private static final String WATCHDOG =
            "trap '' INT TERM HUP; folder=$1; shift; read -r _; \"$@\"; rm -rf -- \"$folder\"";

    private final RunFolder folder;
    private final Programs programs;
    private final String password = HexFormat.of().formatHex(randomBytes(24));
    private final Thread shutdownHook = new Thread(this::close, "pista-embedded-stop");
    private @Nullable Process watchdog;
    private volatile int port;
    private boolean closed;

    private EmbeddedServer(RunFolder folder, Programs programs) {
        this.folder = folder;
        this.programs = programs;
    }

    public static EmbeddedServer start() {
        return start(Map.of());
    }

    /** With further lines for {@code postgresql.conf}. */
    public static EmbeddedServer start(Map<String, String> settings) {
        Runnable undo = () -> {};
        try {
            RunFolder folder = RunFolder.create();
            undo = folder::delete;
            EmbeddedServer server = new EmbeddedServer(folder, Programs.prepare(folder.path()));
            undo = server::close;
            server.launch(settings);
            undo = () -> {};
            return server;
        } catch (IOException failure) {
            throw new PistaException("failed to start the embedded PostgreSQL: " + failure.getMessage(), failure);
        } finally {
            undo.run();
        }
    }

    /** The database {@code postgres}, as its superuser. The user's {@code PG*} variables play no part. */
    public Target target() {
        return Target.parse(connectionString(SUPERUSER), Map.of());
    }

    /** A URI that holds the password. */
    public String connectionString(String database) {
        return "postgres://%s:%s@127.0.0.1:%s/%s?sslmode=disable"
                .formatted(
                        SUPERUSER,
                        password,
                        port,
                        URLEncoder.encode(database, UTF_8).replace("+", "%20"));
    }

    public int majorVersion() {
        try {
            return Integer.parseInt(
                    Files.readString(dataFolder().resolve("PG_VERSION")).strip());
        } catch (IOException gone) {
            throw new PistaException("the embedded PostgreSQL has stopped", gone);
        }
    }

    public Path dataFolder() {
        return dataFolder(folder.path());
    }

    /** Makes a folder for the caller's own files, which is deleted with the server's. */
    public Path sideFolder(String name) throws IOException {
        return Files.createDirectory(folder.path().resolve(name));
    }

    /** Stops it as a crash would, and starts it again on the same port with the same data. */
    public synchronized void restart() {
        try {
            programs.run("pg_ctl", stopArguments(folder.path()));
            startOn(port);
        } catch (IOException failure) {
            throw new PistaException("failed to restart the embedded PostgreSQL: " + failure.getMessage(), failure);
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        stop(folder.path());
        folder.delete();
        if (watchdog != null) {
            watchdog.destroyForcibly();
        }
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException shuttingDown) {
            // The hook finds nothing left to do.
        }
    }

    private synchronized void launch(Map<String, String> settings) throws IOException {
        Runtime.getRuntime().addShutdownHook(shutdownHook);
        startWatchdog();
        for (Path abandoned : folder.abandonedNeighbours()) {
            stop(abandoned);
            RunFolder.deleteTree(abandoned);
        }
        createCluster(settings);
        // Another process may take a free port before the server binds it.
        for (int attempt = 1; port == 0; attempt++) {
            try {
                startOn(freePort());
            } catch (IOException failure) {
                if (attempt == PORT_ATTEMPTS) {
                    throw failure;
                }
            }
        }
    }

    private void startWatchdog() throws IOException {
        if (Programs.isUnix()) {
            List<String> command = new ArrayList<>(List.of(
                    "/bin/sh", "-c", WATCHDOG, "pista-watchdog", folder.path().toString()));
            command.addAll(programs.command("pg_ctl", stopArguments(folder.path())));
            watchdog = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        }
    }

    private void createCluster(Map<String, String> settings) throws IOException {
        // initdb takes a password from a file only. That file is in a private folder, and goes at once.
        Path passwordFile = Files.writeString(dataFolder().resolveSibling("password"), verifier());
        try {
            programs.run(
                    "initdb",
                    "--pgdata=" + dataFolder(),
                    "--username=" + SUPERUSER,
                    "--pwfile=" + passwordFile,
                    "--auth=scram-sha-256",
                    "--encoding=UTF8",
                    "--locale=C",
                    "--no-sync");
        } finally {
            Files.delete(passwordFile);
        }
        StringBuilder lines = new StringBuilder(SETTINGS);
        settings.forEach((name, value) -> lines.append(
                "%s = '%s'\n".formatted(name, value.replace("\\", "\\\\").replace("'", "''"))));
        Files.writeString(dataFolder().resolve("postgresql.conf"), lines, StandardOpenOption.APPEND);
    }

    private void startOn(int chosenPort) throws IOException {
        Path log = dataFolder().resolveSibling("server.log");
        try {
            programs.run(
                    "pg_ctl",
                    "start",
                    "--pgdata=" + dataFolder(),
                    "--log=" + log,
                    "--timeout=120",
                    "-o",
                    "-p " + chosenPort);
            port = chosenPort;
        } catch (IOException failure) {
            throw Files.exists(log)
                    ? new IOException(new String(Files.readAllBytes(log), UTF_8).strip(), failure)
                    : failure;
        }
    }

    private void stop(Path runFolder) {
        try {
            // After a reboot the number in the file may belong to some other process.
            List<String> pidFile = Files.readAllLines(dataFolder(runFolder).resolve("postmaster.pid"));
            Optional<ProcessHandle.Info> process = pidFile.stream()
                    .findFirst()
                    .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid.strip())))
                    .map(ProcessHandle::info);
            boolean ours = runFolder.equals(folder.path());
            String name = String.valueOf(runFolder.getFileName());
            if (ours
                    || process.flatMap(ProcessHandle.Info::commandLine)
                            .orElse("")
                            .contains(name)) {
                programs.run("pg_ctl", stopArguments(runFolder));
            }
        } catch (IOException | NumberFormatException notRunning) {
            // A server that does run notices within a minute that its folder has gone, and stops.
        }
    }

    private static String[] stopArguments(Path runFolder) {
        return new String[] {"stop", "--pgdata=" + dataFolder(runFolder), "--mode=immediate"};
    }

    private static Path dataFolder(Path runFolder) {
        return runFolder.resolve("cluster").resolve("data");
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /**
     * The password as the server stores it. SCRAM's usual 4,096 rounds protect a password that can be guessed. This one
     * has 192 random bits, so they would only make each login slow.
     */
    private String verifier() {
        return PasswordUtil.encodeScramSha256(password.toCharArray(), 1, randomBytes(16));
    }

    private static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }
}
