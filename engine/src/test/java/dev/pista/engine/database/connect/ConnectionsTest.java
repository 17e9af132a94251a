package dev.pista.engine.database.connect;

import static dev.pista.engine.database.connect.Findings.ask;
import static dev.pista.engine.database.connect.Findings.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.ConnectionTest.Layer;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class ConnectionsTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final TestDatabase DATABASE = TestPostgres.create("");
    private final Target target = DATABASE.target();

    @AfterAll
    static void drop() {
        DATABASE.close();
    }

    @Test
    void theTimeZoneIsTheOneThatPsqlWouldGet() {
        DATABASE.execute("ALTER DATABASE " + target.database() + " SET timezone = 'Asia/Tokyo'");
        assertThat(ask(target, "SHOW timezone")).isEqualTo("Asia/Tokyo");
        assertThat(ask(target.with(Keyword.TIMEZONE, "America/Lima"), "SHOW timezone"))
                .isEqualTo("America/Lima");
        assertThat(ask(target.with(Keyword.OPTIONS, "-c timezone=Europe/Rome"), "SHOW timezone"))
                .isEqualTo("Europe/Rome");
    }

    @Test
    void aConnectionMarkedReadOnlyCannotWrite() {
        assertThatThrownBy(() -> ask(target.withReadOnly(true), "CREATE TABLE t ()"))
                .hasMessageContaining("read-only transaction");
    }

    @Test
    void hostsAreTriedInTurn() throws IOException {
        Endpoint real = target.endpoints().get(0);
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(LOOPBACK, 0));
            Target dead = target.with(Keyword.HOST, "127.0.0.1")
                    .with(Keyword.PORT, String.valueOf(notListening.getLocalPort()));
            assertFails(dead, Layer.NETWORK, "refused");
            Target both = dead.with(Keyword.HOST, "127.0.0.1," + real.host())
                    .with(Keyword.PORT, notListening.getLocalPort() + "," + real.port());
            assertThat(ask(both.with(Keyword.TARGET_SESSION_ATTRS, "read-write"), "SELECT 1"))
                    .isEqualTo("1");
            assertThat(ask(both.with(Keyword.TARGET_SESSION_ATTRS, "prefer-standby"), "SELECT 1"))
                    .isEqualTo("1");
            assertFails(both.with(Keyword.TARGET_SESSION_ATTRS, "standby"), Layer.SERVER, "is not standby");
        }
    }

    @Test
    void aSilentServerTimesOutOrIsCancelled() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, LOOPBACK)) {
            Target stuck =
                    target.with(Keyword.HOST, "127.0.0.1").with(Keyword.PORT, String.valueOf(silent.getLocalPort()));
            assertFails(stuck.with(Keyword.CONNECT_TIMEOUT, "1"), Layer.NETWORK, "no answer within 1s");
            Cancellation cancellation = new Cancellation();
            CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(cancellation::request);
            assertThatThrownBy(() -> Connections.open(stuck.with(Keyword.CONNECT_TIMEOUT, "0"), true, cancellation))
                    .isInstanceOf(CancelledException.class);
        }
    }

    @Test
    void theLoginTimeoutDoesNotCutStatementsShort() {
        assertThat(ask(target.with(Keyword.CONNECT_TIMEOUT, "3"), "SELECT 1 FROM pg_sleep(3.2)"))
                .isEqualTo("1");
    }

    @Test
    void loginFailuresSayWhetherAPasswordWouldHelp() {
        assertFails(target.withPassword("wrong"), Layer.LOGIN, "password authentication failed");
        assertFails(target.withPassword("").with(Keyword.PASSFILE, "absent"), Layer.LOGIN, "none was given");
        assertThatThrownBy(() -> ask(target.withPassword("wrong"), ""))
                .isInstanceOfSatisfying(
                        ConnectFailure.class,
                        failure -> assertThat(failure.isAboutPassword()).isTrue());
        assertThatThrownBy(() -> ask(target.withDatabase("passwords"), ""))
                .isInstanceOfSatisfying(
                        ConnectFailure.class,
                        failure -> assertThat(failure.isAboutPassword()).isFalse())
                .hasMessageEndingWith("FATAL: database \"passwords\" does not exist (SQLSTATE 3D000)");
    }

    @Test
    void aMissingPasswordIsAskedForOnce() {
        List<String> questions = new ArrayList<>();
        PasswordPrompt prompt = new PasswordPrompt(question -> {
            questions.add(question);
            return target.value(Keyword.PASSWORD);
        });
        Target asking = target.withPrompt(prompt).with(Keyword.PASSFILE, "absent");
        assertFails(asking.withPassword("wrong"), Layer.LOGIN, "password authentication failed");
        assertThat(questions).isEmpty();

        assertThat(ask(asking.withPassword(""), "SELECT 1")).isEqualTo("1");
        assertThat(ask(asking.withPassword("").withDatabase("postgres"), "SELECT 1"))
                .isEqualTo("1");
        assertThat(questions).singleElement().asString().startsWith("Password for user postgres at ");
        assertFails(
                asking.withPassword("").withPrompt(new PasswordPrompt(question -> Optional.empty())),
                Layer.LOGIN,
                "none was given");
    }

    @Test
    void aDatabaseNameStaysAName() {
        assertFails(target.withDatabase("a%20+/b?user=x&é"), Layer.LOGIN, "\"a%20+/b?user=x&é\" does not exist");
    }

    @Test
    void aCommandCanGiveThePassword() {
        String password = target.value(Keyword.PASSWORD).orElseThrow();
        assertThat(ask(target.withPassword("wrong").withPasswordCommand("echo " + password), "SELECT 1"))
                .isEqualTo("1");
        assertFails(
                target.withPasswordCommand("echo token expired >&2; exit 3"),
                Layer.LOGIN,
                "exit code 3: token expired");
        assertFails(target.withPasswordCommand("true"), Layer.LOGIN, "printed no password");
    }

    @Test
    void aCancelThatComesBeforeTheStatementStillStopsIt() throws SQLException {
        Cancellation cancellation = new Cancellation();
        try (Connection connection = Connections.open(target, true, cancellation)) {
            cancellation.request();
            assertThatThrownBy(() -> Connections.execute(connection, "SELECT pg_sleep(120)"))
                    .hasMessageContaining("user request");
        }
    }
}
