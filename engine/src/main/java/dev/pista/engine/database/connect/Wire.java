package dev.pista.engine.database.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the driver and one socket, so that a session starts with the settings that psql's would have.
 *
 * <p>The driver always sends the JVM's time zone and {@code DateStyle=ISO} in its startup message. They would override the
 * settings of the server, database and role, and so a conversion, a default or a partition bound would store other values
 * than under psql. No later {@code SET} can make up for that: the overridden values are not shown to ordinary roles, and
 * {@code RESET ALL} would bring the driver's back.
 */
final class Wire {
    private static final int HEADER_BYTES = 8;
    private static final short PROTOCOL_MAJOR = 3;

    private final Target target;
    private final ServerMessages messages = new ServerMessages();
    private boolean pastFirstMessage;
    private volatile boolean started;
    private @Nullable InputStream input;

    Wire(Target target) {
        this.target = target;
    }

    /** Whether the startup message has passed. It does not where encryption lies between this wire and the driver. */
    boolean isStarted() {
        return started;
    }

    boolean awaitsPassword() {
        return messages.awaitsPassword();
    }

    OutputStream output(OutputStream socket) {
        return new FilterOutputStream(socket) {
            /** The driver buffers, so each of its first messages arrives whole. A bare header asks for encryption. */
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (!pastFirstMessage && length > HEADER_BYTES) {
                    pastFirstMessage = true;
                    ByteBuffer message = ByteBuffer.wrap(bytes, offset, length).slice();
                    if (message.getInt(0) == length && message.getShort(Integer.BYTES) == PROTOCOL_MAJOR) {
                        String sent = new String(bytes, offset + HEADER_BYTES, length - HEADER_BYTES, UTF_8);
                        started = true;
                        out.write(startup(message.getInt(Integer.BYTES), sent));
                        return;
                    }
                }
                out.write(bytes, offset, length);
            }
        };
    }

    /** A socket has one stream, however often it is asked for. */
    synchronized InputStream input(InputStream socket) {
        if (input == null) {
            input = new MessageInput(socket, this::isStarted, messages);
        }
        return input;
    }

    /** Names and values each end in a zero byte, and so does their list. */
    private byte[] startup(int version, String sent) {
        String[] parts = sent.split("\0", -1);
        Map<String, String> parameters = new LinkedHashMap<>();
        for (int i = 0; !parts[i].isEmpty(); i += 2) {
            parameters.put(parts[i], parts[i + 1]);
        }
        parameters.remove("TimeZone");
        parameters.remove("DateStyle");
        parameters.putAll(SessionSettings.atLogin(target));
        StringBuilder text = new StringBuilder();
        parameters.forEach(
                (name, value) -> text.append(name).append('\0').append(value).append('\0'));
        byte[] body = text.append('\0').toString().getBytes(UTF_8);
        int total = HEADER_BYTES + body.length;
        return ByteBuffer.allocate(total)
                .putInt(total)
                .putInt(version)
                .put(body)
                .array();
    }
}
