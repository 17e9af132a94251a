package dev.pista.app.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Standard output, which tells a reader that has read enough, as {@code head} does, from output that was lost. */
final class StandardOutput extends OutputStream {
    private final OutputStream out;
    private @Nullable IOException failure;

    StandardOutput(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    /** Nothing more is written after a failure, since the text would have a hole. */
    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (failure == null) {
            try {
                out.write(bytes, offset, length);
                out.flush();
            } catch (IOException e) {
                failure = e;
            }
        }
    }

    /** Whether something that was still wanted could not be written, as on a full disk. */
    boolean isLost() {
        return failure != null && !isBrokenPipe(String.valueOf(failure.getMessage()));
    }

    /** Java gives no error number, only the system's words in the user's language, so a pipe is broken to learn them. */
    private static boolean isBrokenPipe(String message) {
        if (message.toLowerCase(Locale.ROOT).contains("pipe")) {
            return true;
        }
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException broken) {
            return Objects.equals(broken.getMessage(), message);
        }
    }
}
