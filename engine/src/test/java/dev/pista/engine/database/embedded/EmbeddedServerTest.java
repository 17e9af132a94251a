package dev.pista.engine.database.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.testing.Eventually;
import dev.pista.engine.testing.SystemPrograms;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class EmbeddedServerTest {
    /** Starts a server, says where, and waits to be killed. */
    static final class Owner {
        public static void main(String[] arguments) throws IOException {
            EmbeddedServer server = EmbeddedServer.start();
            System.out.println(server.dataFolder());
            System.in.read();
        }
    }

    @Test
    void itIsPrivateAndGoneWhenClosed() throws IOException {
        ProcessHandle postmaster;
        Path data;
        try (EmbeddedServer server = EmbeddedServer.start()) {
            data = server.dataFolder();
            postmaster = postmaster(data);
            assertThat(
                            new TestDatabase(server.target())
                                    .query(
                                            "SELECT current_setting('listen_addresses'), current_setting('unix_socket_directories')"))
                    .containsExactly("127.0.0.1|");
            assertThatThrownBy(() -> new TestDatabase(server.target().withPassword("guess")).connect())
                    .hasMessageContaining("28P01");
        }
        assertThat(data.getParent().getParent()).doesNotExist();
        awaitEnd(postmaster);
    }

    @Test
    void itDiesWithItsProcess() throws IOException {
        Process owner = SystemPrograms.java(Owner.class, List.of()).start();
        Path data = Path.of(owner.inputReader(UTF_8).readLine());
        ProcessHandle postmaster = postmaster(data);
        owner.toHandle().destroyForcibly();
        awaitEnd(postmaster);
        Eventually.until("its folder is deleted", () -> Files.notExists(data));
    }

    @Test
    void theNextStartSweepsUpAfterACrashThatTookTheWatchdogToo() throws Exception {
        Process owner = SystemPrograms.java(Owner.class, List.of()).start();
        Path data = Path.of(owner.inputReader(UTF_8).readLine());
        ProcessHandle postmaster = postmaster(data);
        owner.children().filter(child -> !child.equals(postmaster)).forEach(ProcessHandle::destroyForcibly);
        owner.destroyForcibly().waitFor();
        int shared = TestPostgres.majorVersion();
        try (EmbeddedServer next = EmbeddedServer.start()) {
            assertThat(next.majorVersion()).isPositive();
            awaitEnd(postmaster);
            Eventually.until("its folder is deleted", () -> Files.notExists(data));
            assertThat(TestPostgres.majorVersion())
                    .as("a server in use is left alone")
                    .isEqualTo(shared);
        }
    }

    private static ProcessHandle postmaster(Path data) throws IOException {
        return ProcessHandle.of(Long.parseLong(
                        Files.readAllLines(data.resolve("postmaster.pid")).get(0)))
                .orElseThrow();
    }

    /** In a container nobody may reap it, and a zombie counts as alive but has no command. */
    private static void awaitEnd(ProcessHandle process) {
        Eventually.until("the server ends", () -> process.info().command().isEmpty());
    }
}
