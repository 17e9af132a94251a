package dev.pista.engine.database.connect;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BooleanSupplier;

/**
 * Cuts what the server sends into messages, and lets {@link ServerMessages} edit the few that it asks for. All state is in
 * fields, since the driver reads on after a timeout.
 */
final class MessageInput extends InputStream {
    /** A type, and a length that counts itself. */
    private static final int HEADER_BYTES = 1 + Integer.BYTES;
    /** What claims to be longer is most likely not PostgreSQL's protocol, and is left for the driver to refuse. */
    private static final int LONGEST_EDITED = 64 << 20;

    private final InputStream socket;
    private final InputStream buffered;
    private final BooleanSupplier started;
    private final ServerMessages messages;

    private final byte[] header = new byte[HEADER_BYTES];
    private ByteBuffer collecting = ByteBuffer.wrap(header);
    private ByteBuffer ready = ByteBuffer.allocate(0);
    private long leftToPass;

    /** Until the session has started there are no messages, and nothing is read ahead of the driver or of TLS. */
    MessageInput(InputStream socket, BooleanSupplier started, ServerMessages messages) {
        this.socket = socket;
        this.started = started;
        this.messages = messages;
        buffered = new BufferedInputStream(socket, 1 << 16);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (!started.getAsBoolean() || length == 0) {
            return socket.read(bytes, offset, length);
        }
        if (!ready.hasRemaining() && leftToPass == 0 && !nextMessage()) {
            return -1;
        }
        if (ready.hasRemaining()) {
            int count = Math.min(length, ready.remaining());
            ready.get(bytes, offset, count);
            return count;
        }
        int count = buffered.read(bytes, offset, (int) Math.min(length, leftToPass));
        leftToPass -= Math.max(count, 0);
        return count;
    }

    @Override
    public int available() throws IOException {
        return ready.remaining() + buffered.available();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    /** Makes a header or a whole edited message ready; false at the end of the stream. */
    private boolean nextMessage() throws IOException {
        if (!collect()) {
            return false;
        }
        byte type = collecting.get(0);
        long bodyBytes = Math.max(0, Integer.toUnsignedLong(collecting.getInt(1)) - Integer.BYTES);
        if (!messages.wants(type) || bodyBytes > LONGEST_EDITED) {
            ready = collecting.flip();
            leftToPass = bodyBytes;
        } else if (collecting.capacity() < HEADER_BYTES + bodyBytes) {
            collecting = ByteBuffer.allocate(HEADER_BYTES + (int) bodyBytes).put(header);
            return nextMessage();
        } else {
            byte[] body = messages.edit(type, Arrays.copyOfRange(collecting.array(), HEADER_BYTES, collecting.limit()));
            ready = ByteBuffer.allocate(HEADER_BYTES + body.length)
                    .put(type)
                    .putInt(Integer.BYTES + body.length)
                    .put(body)
                    .flip();
        }
        collecting = ByteBuffer.wrap(header);
        return true;
    }

    private boolean collect() throws IOException {
        while (collecting.hasRemaining()) {
            int count = buffered.read(collecting.array(), collecting.position(), collecting.remaining());
            if (count < 0) {
                return false;
            }
            collecting.position(collecting.position() + count);
        }
        return true;
    }
}
