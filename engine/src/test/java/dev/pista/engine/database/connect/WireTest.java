package dev.pista.engine.database.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE people SET ward = NULL",
                "UPDATE people SET ward = -1",
                "UPDATE first_ward SET ward = 2",
                "UPDATE people_1 SET ward = 50",
                "INSERT INTO people SELECT * FROM people; REFRESH MATERIALIZED VIEW CONCURRENTLY seen"
            })
    void anErrorQuotesNoWholeRow(String statement) {
        try (TestDatabase database = TestPostgres.create("""
                CREATE TABLE people (diagnosis text, ward integer NOT NULL CHECK (ward > 0)) PARTITION BY LIST (ward);
                CREATE TABLE people_1 PARTITION OF people FOR VALUES IN (1, 2, -1, NULL);
                INSERT INTO people VALUES ('private', 1);
                CREATE VIEW first_ward AS SELECT * FROM people WHERE ward = 1 WITH CHECK OPTION;
                CREATE MATERIALIZED VIEW seen AS SELECT * FROM people;
                CREATE UNIQUE INDEX ON seen (ward);
                """)) {
            assertThatThrownBy(() -> database.execute(statement))
                    .hasMessageContaining("The failing row is not shown.")
                    .hasMessageNotContaining("private")
                    .cause()
                    .hasMessageNotContaining("private");
        }
    }

    /** A server that translates needs a locale that the machine may lack, so these are the bytes that it sends. */
    @Test
    void aTranslatedWarningIsRecognisedHoweverItsBytesArrive() throws IOException {
        String row = "SWARNUNG\0VWARNING\0";
        byte[] sent = join(message('D', row), message('N', row + "Mgröße\0\0"), message('Z', "I"));
        InputStream stuttering = new InputStream() {
            private final InputStream bytes = new ByteArrayInputStream(sent);
            private boolean late;

            @Override
            public int read() throws IOException {
                return bytes.read();
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                late = !late;
                if (late) {
                    throw new SocketTimeoutException();
                }
                return bytes.read(into, offset, 1);
            }
        };
        InputStream input = new MessageInput(stuttering, () -> true, new ServerMessages());
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        while (true) {
            try {
                input.transferTo(received);
                break;
            } catch (SocketTimeoutException late) {
                // The driver reads on, too.
            }
        }

        assertThat(received.toByteArray())
                .isEqualTo(join(message('D', row), message('N', "SWARNING\0VWARNING\0Mgröße\0\0"), message('Z', "I")));
    }

    private static byte[] message(char type, String text) {
        byte[] body = text.getBytes(UTF_8);
        return ByteBuffer.allocate(5 + body.length)
                .put((byte) type)
                .putInt(4 + body.length)
                .put(body)
                .array();
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            all.writeBytes(part);
        }
        return all.toByteArray();
    }
}
