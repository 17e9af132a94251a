package dev.pista.engine.database.connect;

import static dev.pista.engine.database.connect.Authority.writePem;
import static dev.pista.engine.database.connect.Findings.ask;
import static dev.pista.engine.database.connect.Findings.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pista.engine.database.connect.ConnectionTest.Finding;
import dev.pista.engine.database.connect.ConnectionTest.Layer;
import dev.pista.engine.database.embedded.EmbeddedServer;
import dev.pista.engine.testing.Eventually;
import dev.pista.engine.testing.SystemPrograms;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaMiscPEMGenerator;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a server of its own, with TLS and a Unix socket, directly and through SSH. */
class SecureConnectionsTest {
    private static final String ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

    @TempDir
    static Path home;

    private static EmbeddedServer server;
    private static Authority authority;
    private static X509CertificateHolder serverCertificate;
    private static Target plain;
    private static Target verified;

    @BeforeAll
    static void start() throws Exception {
        server = EmbeddedServer.start(Map.of("synchronous_commit", "on"));
        Path data = server.dataFolder();
        authority = new Authority("test authority");
        KeyPair keys = Authority.newKeys("EC");
        serverCertificate = authority.issue("db.test", keys);
        for (Path file : List.of(
                writePem(data.resolve("server.crt"), serverCertificate),
                writePem(data.resolve("ca.crt"), authority.root()),
                writePem(data.resolve("server.key"), new JcaPKCS8Generator(keys.getPrivate(), null)))) {
            Files.setOwner(file, Files.getOwner(data));
        }
        new TestDatabase(server.target())
                .execute(
                        "CREATE ROLE legacy LOGIN PASSWORD 'pä ss';"
                                + "CREATE ROLE holder LOGIN; CREATE ROLE strict LOGIN PASSWORD 'pw'; ALTER ROLE strict SET timezone = 'Asia/Tokyo'");
        Files.writeString(
                data.resolve("postgresql.conf"),
                "ssl = on\nssl_ca_file = 'ca.crt'\nunix_socket_directories = '.'\n",
                StandardOpenOption.APPEND);
        Files.writeString(data.resolve("pg_hba.conf"), """
                hostnossl all legacy all password
                hostssl all holder all cert
                hostssl all strict all scram-sha-256
                host all postgres all scram-sha-256
                local all postgres scram-sha-256
                """);
        server.restart();
        // The name is never looked up: hostaddr says where to go.
        plain = new Target(server.target().values(), home, null, false)
                .with(Keyword.HOST, "db.test")
                .with(Keyword.HOSTADDR, "127.0.0.1");
        verified = plain.with(Keyword.SSLMODE, "verify-full")
                .with(Keyword.SSLROOTCERT, data.resolve("ca.crt").toString());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({"disable, f", "allow, f", "prefer, t", "require, t", "verify-ca, t", "verify-full, t"})
    void everyModeConnects(String mode, String encrypted) {
        assertThat(ask(verified.with(Keyword.SSLMODE, mode), ENCRYPTED)).isEqualTo(encrypted);
    }

    @Test
    void allowTurnsToTlsWhenTheServerInsists() {
        Target strict = plain.with(Keyword.USER, "strict").withPassword("pw");
        assertThat(ask(strict.with(Keyword.SSLMODE, "allow"), "SHOW timezone")).isEqualTo("Asia/Tokyo");
        assertFails(strict, Layer.LOGIN, "pg_hba.conf");
    }

    @Test
    void preferDoesWithoutTlsWhenTheServerInsists() {
        Target legacy = plain.with(Keyword.USER, "legacy").withPassword("pä ss").with(Keyword.SSLMODE, "prefer");
        assertThat(ask(legacy, ENCRYPTED)).isEqualTo("f");
        assertFails(legacy.with(Keyword.REQUIRE_AUTH, "scram-sha-256"), Layer.LOGIN, "");
    }

    @Test
    void theHandshakeCanBeConstrained() {
        assertThat(ask(verified.with(Keyword.CHANNEL_BINDING, "require"), ENCRYPTED))
                .isEqualTo("t");
        assertThat(Findings.of(verified.with(Keyword.SSL_MAX_PROTOCOL_VERSION, "TLSv1.2")))
                .extracting(Finding::message)
                .contains("TLSv1.2, certificate and host name verified");
        if (server.majorVersion() >= 17) {
            assertThat(ask(verified.with(Keyword.SSLNEGOTIATION, "direct"), ENCRYPTED))
                    .isEqualTo("t");
        }
    }

    @Test
    void aCertificateThatCannotBeTrustedIsRefused() throws Exception {
        Target misnamed = verified.with(Keyword.HOST, "other.test");
        assertFails(misnamed, Layer.TLS, "not for the host name other.test");
        assertThat(ask(misnamed.with(Keyword.SSLMODE, "verify-ca"), ENCRYPTED)).isEqualTo("t");

        Target stranger = verified.with(
                Keyword.SSLROOTCERT,
                writePem(home.resolve("other.crt"), new Authority("other").root())
                        .toString());
        assertFails(stranger, Layer.TLS, "not signed by an authority in");
        assertFails(stranger.with(Keyword.SSLMODE, "require"), Layer.TLS, "not signed by an authority in");
        assertFails(verified.with(Keyword.SSLROOTCERT, "system"), Layer.TLS, "not signed by an authority in");
        assertFails(verified.with(Keyword.SSLROOTCERT, ""), Layer.TLS, "root.crt does not exist");
        assertFails(
                verified.with(
                        Keyword.SSLROOTCERT,
                        Files.writeString(home.resolve("junk"), "junk").toString()),
                Layer.TLS,
                "holds no certificate");
        assertFails(TestPostgres.target().with(Keyword.SSLMODE, "require"), Layer.TLS, "does not offer TLS");
        assertFails(
                TestPostgres.target().with(Keyword.SSLMODE, "").with(Keyword.REQUIRESSL, "1"),
                Layer.TLS,
                "does not offer TLS");
    }

    @Test
    void aRevokedCertificateIsRefused() throws Exception {
        Path list = writePem(home.resolve("list.crl"), authority.revoke(BigInteger.valueOf(999)));
        assertThat(ask(verified.with(Keyword.SSLCRL, list.toString()), ENCRYPTED))
                .isEqualTo("t");
        writePem(list, authority.revoke(serverCertificate.getSerialNumber()));
        assertFails(verified.with(Keyword.SSLCRL, list.toString()), Layer.TLS, "revoked");
        Path folder = Files.createDirectory(home.resolve("lists"));
        Target byFolder = verified.with(Keyword.SSLCRLDIR, folder.toString());
        assertFails(byFolder, Layer.TLS, "holds no revocation list");
        Files.copy(list, folder.resolve("5d30f3c5.r0"));
        assertFails(byFolder, Layer.TLS, "revoked");
    }

    @ParameterizedTest
    @ValueSource(strings = {"RSA", "EC"})
    void clientKeysAreReadInEveryPemForm(String algorithm) throws Exception {
        KeyPair keys = Authority.newKeys(algorithm);
        PrivateKey key = keys.getPrivate();
        char[] phrase = "phrase".toCharArray();
        Path file = home.resolve("both.pem");
        Target holder = verified.with(Keyword.USER, "holder")
                .withPassword("")
                .with(Keyword.SSLCERT, file.toString())
                .with(Keyword.SSLKEY, file.toString());
        for (Object form : List.of(
                key,
                new JcaPKCS8Generator(key, null),
                new JcaMiscPEMGenerator(
                        key,
                        new JcePEMEncryptorBuilder("AES-128-CBC")
                                .setProvider(Authority.PROVIDER)
                                .build(phrase)),
                new JcaPKCS8Generator(
                        key,
                        new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                                .setProvider(Authority.PROVIDER)
                                .setPassword(phrase)
                                .build()))) {
            writePem(file, form, authority.issue("holder", keys));
            assertThat(ask(holder.with(Keyword.SSLPASSWORD, "phrase"), "SELECT current_user"))
                    .isEqualTo("holder");
        }
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        assertFails(holder.with(Keyword.SSLPASSWORD, "phrase"), Layer.TLS, "others have access");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertFails(holder, Layer.TLS, "is encrypted");
        assertFails(holder.with(Keyword.SSLPASSWORD, "wrong"), Layer.TLS, "does not open");
        assertFails(holder.with(Keyword.SSLCERTMODE, "disable"), Layer.LOGIN, "client certificate");
    }

    @Test
    void aUnixSocketCarriesLargeMessagesAndCancels() throws IOException, SQLException {
        Target socket = server.target()
                .with(Keyword.HOST, server.dataFolder().toString())
                .with(Keyword.SSLMODE, "require");
        assertThat(ask(socket, "SELECT '" + "x".repeat(2_000_000) + "' WHERE inet_client_addr() IS NULL"))
                .hasSize(2_000_000);
        assertCancels(socket);
        String owner = Files.getOwner(server.dataFolder()).getName();
        assertThat(ask(socket.with(Keyword.REQUIREPEER, owner), "SELECT 1")).isEqualTo("1");
        assertFails(socket.with(Keyword.REQUIREPEER, "somebody"), Layer.NETWORK, "the server runs as " + owner);
    }

    @Test
    void aTunnelKeepsTheRealHostNameForTheCertificateAndThePasswordFile(@TempDir Path folder) throws Exception {
        SystemPrograms.require("ssh");
        Path passwords = Files.writeString(
                writePem(folder.resolve("pgpass")),
                "db.test:" + plain.endpoints().get(0).port() + ":*:strict:pw\n");
        Target strict =
                verified.with(Keyword.USER, "strict").withPassword("").with(Keyword.PASSFILE, passwords.toString());
        try (Bastion bastion = new Bastion(folder)) {
            assertThat(Findings.of(bastion.through("bastion", strict)))
                    .extracting(Finding::layer, Finding::verdict)
                    .containsExactlyElementsOf(Stream.of(Layer.values())
                            .map(layer -> tuple(layer, ConnectionTest.Verdict.PASSED))
                            .toList());
            assertCancels(bastion.through("bastion", strict));
            assertThat(bastion.sessions()).as("one login serves all").isEqualTo(1);
            assertThat(ask(bastion.through("jumped", strict), ENCRYPTED)).isEqualTo("t");
            assertThat(bastion.sessions()).isEqualTo(3);
            assertThat(ask(bastion.through("piped", strict), ENCRYPTED)).isEqualTo("t");
            assertThat(ask(bastion.through("dba@127.0.0.1:" + bastion.port(), strict), ENCRYPTED))
                    .isEqualTo("t");
        }
    }

    @Test
    void aTunnelThatFailsSaysWhy(@TempDir Path folder) throws Exception {
        SystemPrograms.require("ssh");
        try (Bastion bastion = new Bastion(folder);
                Socket notListening = new Socket()) {
            assertFails(bastion.through("unknown", plain), Layer.SSH, "Connect once with ssh");
            for (String destination : List.of("jumped-unknown", "jumped-twice", "piped-unknown")) {
                assertFails(bastion.through(destination, plain), Layer.SSH, "Connect once with ssh");
            }
            assertThat(folder.resolve("none")).as("no key was accepted").doesNotExist();
            assertFails(bastion.through("changed", plain), Layer.SSH, "has changed");
            assertFails(bastion.through("guest@bastion", plain), Layer.SSH, "Permission denied");
            assertFails(bastion.through("-v", plain), Layer.SSH, "ssh must be a host");
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            assertFails(
                    bastion.through("bastion", plain.with(Keyword.PORT, String.valueOf(notListening.getLocalPort()))),
                    Layer.NETWORK,
                    "through the SSH tunnel");
        }
    }

    @Test
    void aTunnelUsesTheAgent(@TempDir Path folder) throws Exception {
        Path socket = folder.resolve("agent");
        Process agent = new ProcessBuilder(SystemPrograms.require("ssh-agent"), "-D", "-a", socket.toString()).start();
        try (Bastion bastion = new Bastion(folder)) {
            assertFails(bastion.through("agent", plain), Layer.SSH, "Permission denied");
            Eventually.until("the agent listens", () -> Files.exists(socket));
            ProcessBuilder add = new ProcessBuilder(
                    SystemPrograms.require("ssh-add"), bastion.key().toString());
            add.environment().put("SSH_AUTH_SOCK", socket.toString());
            assertThat(add.start().waitFor()).isZero();
            assertThat(ask(bastion.through("agent", plain), "SELECT 1")).isEqualTo("1");
        } finally {
            agent.destroy();
            agent.waitFor();
        }
    }

    private static void assertCancels(Target target) throws SQLException {
        Cancellation cancellation = new Cancellation();
        try (Connection connection = Connections.open(target, false, cancellation)) {
            cancellation.request();
            assertThatThrownBy(() -> Connections.execute(connection, "SELECT pg_sleep(120)"))
                    .hasMessageContaining("user request");
        }
    }
}
