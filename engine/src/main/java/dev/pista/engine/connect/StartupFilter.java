package dev.pista.engine.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the JVM's time zone, which the driver always sends, out of the startup message. It would override the zone of the
 * server, database and role, and so a change to {@code timestamptz} or a partition bound would store other values than
 * under psql. No later {@code SET} can make up for that, since the overridden value is not shown to ordinary roles.
 */
final class StartupFilter extends FilterOutputStream {
    private static final int HEADER_BYTES = 8;
    private static final short PROTOCOL_MAJOR = 3;

    private final @Nullable String timeZone;
    private boolean past;

    /** A null zone leaves the choice to the server. */
    StartupFilter(OutputStream out, @Nullable String timeZone) {
        super(out);
        this.timeZone = timeZone;
    }

    /** The driver buffers, so each of its first messages arrives whole. A bare header asks for encryption. */
    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!past && length > HEADER_BYTES) {
            past = true;
            ByteBuffer message = ByteBuffer.wrap(bytes, offset, length).slice();
            if (message.getInt(0) == length && message.getShort(Integer.BYTES) == PROTOCOL_MAJOR) {
                byte[] body = filter(new String(bytes, offset + HEADER_BYTES, length - HEADER_BYTES, UTF_8))
                        .getBytes(UTF_8);
                int total = HEADER_BYTES + body.length;
                out.write(ByteBuffer.allocate(total)
                        .putInt(total)
                        .putInt(message.getInt(Integer.BYTES))
                        .put(body)
                        .array());
                return;
            }
        }
        out.write(bytes, offset, length);
    }

    /** Names and values each end in a zero byte, and so does their list. */
    private String filter(String parameters) {
        String[] parts = parameters.split("\0", -1);
        StringBuilder kept = new StringBuilder();
        for (int i = 0; !parts[i].isEmpty(); i += 2) {
            String value = parts[i].equals("TimeZone") ? timeZone : parts[i + 1];
            if (value != null) {
                kept.append(parts[i]).append('\0').append(value).append('\0');
            }
        }
        return kept.append('\0').toString();
    }
}
