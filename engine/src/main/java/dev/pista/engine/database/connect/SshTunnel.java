package dev.pista.engine.database.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.database.connect.ConnectionTest.Layer;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * A port forwarded by the system's {@code ssh}, so that the user's config, keys, agent and jump hosts work just as in a
 * terminal. It is shared, and stays open until this process ends, so that a cancel need not wait for a new login.
 */
final class SshTunnel {
    private static final String READY = "pista-tunnel-ready";
    private static final int PATIENCE_SECONDS = 60;
    private static final Pattern DESTINATION = Pattern.compile("[\\w][\\w.@:\\[\\]-]*");
    private static final List<String> OPTIONS = List.of(
            "ControlPath=none",
            "ForwardAgent=no",
            "LogLevel=INFO",
            "ServerAliveInterval=15",
            "PermitLocalCommand=yes",
            "LocalCommand=echo " + READY);
    /** ssh must outlive a Ctrl-C, whose cancel goes through it, and end when its input, a pipe from us, closes. */
    private static final String WRAPPER = """
            ssh=$(command -v ssh) || { echo 'ssh was not found (is OpenSSH installed?)'; exit 127; }
            export PATH="$%s:$PATH" %s="$ssh"
            trap '' INT; exec 3<&0; (read -r _ <&3; kill $$) >/dev/null 2>&1 &
            exec "$ssh" "$@" </dev/null 3<&-""".formatted(StrictSsh.FOLDER_VARIABLE, StrictSsh.PROGRAM_VARIABLE);

    private static final Map<Key, SshTunnel> OPEN = new ConcurrentHashMap<>();

    private record Key(String destination, Optional<String> config, String farEnd) {}

    private final InetSocketAddress entrance;
    private final StrictSsh strict;
    private final Process process;
    private final BlockingQueue<String> complaints = new ArrayBlockingQueue<>(50);
    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();

    private SshTunnel(Key key) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            entrance = (InetSocketAddress) free.getLocalSocketAddress();
        }
        strict = StrictSsh.create(key.config());
        ProcessBuilder builder = new ProcessBuilder(command(key, entrance.getPort(), strict));
        strict.announce(builder.environment());
        try {
            process = builder.redirectErrorStream(true).start();
        } catch (IOException failure) {
            strict.delete();
            throw failure;
        }
    }

    static SshTunnel to(String destination, Target target, Endpoint endpoint) {
        if (!DESTINATION.matcher(destination).matches()) {
            throw new ConnectFailure(Layer.SSH, "ssh must be a host from your SSH config, or [user@]host[:port]", null);
        }
        String farEnd = endpoint.isSocket()
                ? endpoint.socketFile()
                : Endpoint.bracketed(endpoint.address()) + ":" + endpoint.port();
        SshTunnel tunnel = OPEN.compute(
                new Key(destination, target.value(Keyword.SSH_CONFIG), farEnd),
                (key, old) -> old != null && old.process.isAlive() ? old : start(key));
        tunnel.awaitReady(destination);
        return tunnel;
    }

    InetSocketAddress entrance() {
        return entrance;
    }

    /** What ssh says of a connection that the far side could not make. */
    Optional<String> complaint() {
        try {
            return Optional.ofNullable(complaints.poll(1, TimeUnit.SECONDS))
                    .map(line -> line.replaceFirst("^channel \\d+: ", ""));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    private static SshTunnel start(Key key) {
        try {
            SshTunnel tunnel = new SshTunnel(key);
            DaemonThreads.start("pista-ssh", tunnel::listen);
            if (File.separatorChar != '/') {
                Runtime.getRuntime().addShutdownHook(new Thread(tunnel.process::destroy));
            }
            return tunnel;
        } catch (IOException failure) {
            throw new ConnectFailure(
                    Layer.SSH, "cannot run ssh (is OpenSSH installed?): " + failure.getMessage(), failure);
        }
    }

    private static List<String> command(Key key, int localPort, StrictSsh strict) {
        List<String> command = new ArrayList<>(
                File.separatorChar == '/' ? List.of("/bin/sh", "-c", WRAPPER, "pista") : List.of("ssh"));
        command.addAll(List.of("-N", "-L", "127.0.0.1:" + localPort + ":" + key.farEnd()));
        command.addAll(List.of("-F", strict.config().toString()));
        OPTIONS.forEach(option -> command.addAll(List.of("-o", option)));
        boolean hasPort = key.destination().matches("[^:]+:[0-9]+|.*]:[0-9]+");
        command.addAll(List.of("--", (hasPort ? "ssh://" : "") + key.destination()));
        return command;
    }

    private void listen() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.equals(READY) && !ready.isDone()) {
                    complaints.clear();
                    ready.complete(true);
                } else if (!line.isBlank()
                        && !line.startsWith("@")
                        && complaints.offer(line.strip())
                        && line.endsWith("cannot listen to port: " + entrance.getPort())) {
                    // Whoever took the port must not be mistaken for the server.
                    ready.complete(false);
                }
            }
        } catch (IOException ended) {
            // The same as the end of its output.
        } finally {
            ready.complete(false);
        }
    }

    private void awaitReady(String destination) {
        boolean isReady = ready.completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        strict.delete();
        if (isReady) {
            return;
        }
        process.destroy();
        process.onExit().join();
        String said =
                complaints.isEmpty() ? "no answer within " + PATIENCE_SECONDS + "s" : String.join(" ", complaints);
        String hint = "";
        if (said.contains("host key is known")) {
            hint = " Connect once with ssh to check and accept the key.";
        } else if (said.contains("Permission denied")) {
            hint = " A key with a passphrase must be in the agent (ssh-add).";
        }
        throw new ConnectFailure(Layer.SSH, "SSH to " + destination + " failed: " + said + hint, null);
    }
}
