import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** A proxy on loopback that counts round trips: one for opening a connection, and one for each time the server answers. */
final class CountingProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final AtomicInteger trips = new AtomicInteger();

    CountingProxy(String host, int port) throws IOException {
        background(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(host, port);
                trips.incrementAndGet();
                AtomicBoolean asked = new AtomicBoolean();
                background(() -> copy(client, server, () -> asked.set(true)));
                background(() -> copy(server, client, () -> trips.addAndGet(asked.getAndSet(false) ? 1 : 0)));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    int trips() {
        return trips.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static void copy(Socket from, Socket to, Runnable onData) throws IOException {
        try (InputStream in = from.getInputStream();
                OutputStream out = to.getOutputStream()) {
            byte[] buffer = new byte[1 << 16];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                onData.run();
                out.write(buffer, 0, length);
            }
        }
    }

    private interface SocketWork {
        void run() throws IOException;
    }

    private static void background(SocketWork work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // That is how each of these threads ends. A command that is cut short reports it itself.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
