package dev.pista.engine.apply;

import dev.pista.engine.database.connect.DaemonThreads;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The network between an apply and its server, for a test to break. */
final class LoopbackProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final Target server;
    private volatile boolean silent;

    LoopbackProxy(Target server) throws IOException {
        this.server = server;
        DaemonThreads.start("proxy", this::accept);
    }

    Target target() {
        return server.with(Keyword.PORT, String.valueOf(listener.getLocalPort()));
    }

    /** Loses all that is sent from now on, and tells neither side. */
    void silence() {
        silent = true;
    }

    /** Breaks the open connections, which both sides notice. */
    void cut() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }

    private void accept() {
        try {
            while (true) {
                Socket near = listener.accept();
                Socket far = new Socket(
                        InetAddress.getLoopbackAddress(),
                        server.endpoints().get(0).port());
                sockets.addAll(List.of(near, far));
                DaemonThreads.start("proxy", () -> pump(near, far));
                DaemonThreads.start("proxy", () -> pump(far, near));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void pump(Socket from, Socket to) {
        byte[] buffer = new byte[8192];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int count = from.getInputStream().read(buffer);
                    count >= 0;
                    count = from.getInputStream().read(buffer)) {
                to.getOutputStream().write(buffer, 0, silent ? 0 : count);
            }
        } catch (IOException cut) {
            // Closing both ends passes it on.
        }
    }
}
