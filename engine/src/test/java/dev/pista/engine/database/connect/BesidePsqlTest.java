package dev.pista.engine.database.connect;

import static dev.pista.engine.database.connect.Authority.writePem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pista.engine.database.embedded.EmbeddedServer;
import dev.pista.engine.testing.SystemPrograms;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each connection is tried by us and then by the psql on the path, and both must fare as expected. */
class BesidePsqlTest {
    private static final String QUERY =
            "SELECT CASE WHEN ssl THEN 'encrypted' ELSE 'plain' END FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
    private static final String ENCRYPTED = "encrypted";
    private static final List<String> ACCEPTED = List.of(ENCRYPTED, "plain");
    private static final Authority.Extras NOTHING = certificate -> {};
    private static final Authority.Extras CA =
            certificate -> certificate.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));

    @TempDir
    static Path home;

    private static EmbeddedServer server;
    private static Authority root;
    private static Authority middle;
    private static Authority host;
    private static List<X509CertificateHolder> served = List.of();
    private static int files;

    private record Attempt(
            String parameters, Map<String, String> environment, String expected, List<X509CertificateHolder> chain) {}

    private final List<Attempt> attempts = new ArrayList<>();

    @BeforeAll
    static void start() throws Exception {
        root = new Authority("root");
        middle = new Authority("middle");
        host = new Authority("db.test");
        server = EmbeddedServer.start(Map.of("synchronous_commit", "on"));
        new TestDatabase(server.target()).execute("CREATE ROLE trusted LOGIN");
        Path data = server.dataFolder();
        Files.writeString(data.resolve("postgresql.conf"), "ssl = on\n", StandardOpenOption.APPEND);
        Files.writeString(data.resolve("pg_hba.conf"), "host all trusted all trust\nhost all all all scram-sha-256\n");
        Path key = writePem(data.resolve("server.key"), new JcaPKCS8Generator(host.privateKey(), null));
        Files.setOwner(key, Files.getOwner(data));
        serve(root.certify(host, false, NOTHING));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aRootIsCheckedLikeAnyCertificate() throws Exception {
        serve(root.certify(host, false, NOTHING));
        X509CertificateHolder expired = root.certify(root, true, CA);
        X509CertificateHolder current = root.root();
        expect(trusting(current), ENCRYPTED);
        for (String mode : List.of("require", "verify-ca", "verify-full")) {
            expect(trusting(expired) + " sslmode=" + mode, "has expired");
        }
        expect(trusting(expired, current), ENCRYPTED);
        expect(trusting(new Authority("root").root()), "not signed by an authority");
        expect(trusting(root.certify(root, false, NOTHING)), "is not valid");
        expect(trusting(current, root.revoke(BigInteger.ZERO)), ENCRYPTED);
        comparePsql();
        // Here psql's verdict depends on its version of OpenSSL.
        expect(trusting(current) + " sslcrl=" + file(root.revoke(current.getSerialNumber())), "revoked");
    }

    @Test
    void aSelfSignedCertificateMustBeCurrentAndTheVeryOne() throws Exception {
        X509CertificateHolder current = host.certify(host, false, NOTHING);
        serve(current);
        expect(trusting(current), ENCRYPTED);
        expect(trusting(root.root()), "not signed by an authority");
        X509CertificateHolder expired = host.certify(host, true, NOTHING);
        serve(expired);
        expect(trusting(expired), "has expired");
        expect(trusting(current), "not signed by an authority");
        comparePsql();
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aChainEndsInARootAndNoLinkIsRevoked(boolean sendsIntermediate) throws Exception {
        X509CertificateHolder top = root.root();
        X509CertificateHolder link = root.certify(middle, false, CA);
        X509CertificateHolder leaf = middle.certify(host, false, NOTHING);
        serve(sendsIntermediate ? new X509CertificateHolder[] {leaf, link} : new X509CertificateHolder[] {leaf});
        expect(trusting(top), sendsIntermediate ? ENCRYPTED : "not signed by an authority");
        expect(trusting(link, top), ENCRYPTED);
        expect(trusting(link), "not the root above it");
        expect(trusting(leaf), sendsIntermediate ? "not signed by an authority" : "not the root above it");
        expect(trusting(root.certify(middle, true, CA), top), "has expired");
        Object none = middle.revoke(BigInteger.ZERO);
        expect(trusting(link, top) + " sslcrl=" + file(none, root.revoke(BigInteger.ZERO)), ENCRYPTED);
        expect(trusting(link, top) + " sslcrl=" + file(none, root.revoke(link.getSerialNumber())), "revoked");
        expect(trusting(link, top) + " sslcrl=" + file(none), "no current revocation list");
        Authority.Extras noneBelow =
                certificate -> certificate.addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
        expect(trusting(link, root.certify(root, false, noneBelow)), "is not valid");
        comparePsql();
    }

    @Test
    void namesAndPurposesCount() throws Exception {
        GeneralName[] names = {
            new GeneralName(GeneralName.dNSName, "*.pool.test"), new GeneralName(GeneralName.iPAddress, "127.0.0.1")
        };
        serve(root.certify(
                host,
                false,
                leaf -> leaf.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names))));
        String trusting = trusting(root.root());
        for (String name : List.of("a.pool.test", "A.Pool.Test", "127.0.0.1")) {
            expect(trusting + " host=" + name, ENCRYPTED);
        }
        for (String name : List.of("db.test", "pool.test", "a.b.pool.test", "127.0.0.2")) {
            expect(trusting + " host=" + name, "not for the host name");
        }
        expect(trusting + " host=''", "needs a host");
        GeneralSubtree[] elsewhere = {new GeneralSubtree(new GeneralName(GeneralName.dNSName, "other.test"))};
        X509CertificateHolder confined = root.certify(root, false, certificate -> {
            CA.addTo(certificate);
            certificate.addExtension(Extension.nameConstraints, true, new NameConstraints(elsewhere, null));
        });
        expect(trusting(confined) + " host=a.pool.test", "is not valid");
        ExtendedKeyUsage clients = new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth);
        serve(root.certify(host, false, leaf -> leaf.addExtension(Extension.extendedKeyUsage, false, clients)));
        expect(trusting, "not meant for TLS servers");
        comparePsql();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sslmode=''                                      | PGSSLMODE=require        | is empty                | 14
            user=trusted                                        | PGSSLMODE=               | is empty                | 14
            channel_binding=''                              | PGCHANNELBINDING=require | is empty                | 14
            gssencmode=''                                   | PGGSSENCMODE=require     | is empty                | 14
            requiressl=1                                    | PGSSLMODE=disable        | encrypted               | 14
            requiressl=0                                    | PGSSLMODE=disable        | encrypted               | 14
            sslmode=disable requiressl=1                    |                          | encrypted               | 14
            requiressl=1 sslmode=disable                    |                          | plain                   | 14
            sslmode=disable                                 | PGREQUIRESSL=1           | plain                   | 14
            sslnegotiation=direct                           |                          | needs sslmode=require   | 17
            sslnegotiation=direct sslmode=allow             |                          | needs sslmode=require   | 17
            sslnegotiation=direct sslmode=disable           |                          | needs sslmode=require   | 17
            sslnegotiation=direct sslmode=require           | PGGSSENCMODE=require     | GSS                     | 17
            gssencmode=require                              |                          | GSS                     | 14
            host=x/e?sslmode=disable&z= sslmode=require     |                          | encrypted               | 14
            dbname=postgres?sslmode=disable sslmode=require |                          | does not exist          | 14
            hostaddr=/tmp sslmode=require                   |                          | numeric IP address      | 14
            channel_binding=require                         |                          | encrypted               | 14
            channel_binding=require sslmode=disable         |                          | required                | 14
            channel_binding=require user=trusted            |                          | required                | 14
            connect_timeout=-1 keepalives=2                 |                          | encrypted               | 14
            ssl_min_protocol_version=tlsv1.3                |                          | encrypted               | 14
            require_auth=scram-sha-256,oauth                |                          | encrypted               | 18
            require_auth=!oauth                             |                          | encrypted               | 18
            require_auth=oauth                              |                          | only oauth              | 18
            require_auth=!oauth,scram-sha-256               |                          | cannot mix              | 18
            require_auth=md5,oauth                          |                          | not allowed             | 18
            require_auth=scram-sha-256 user=trusted         |                          | not allowed             | 16
            require_auth=!none user=trusted                 |                          | not allowed             | 16
            """)
    void noParameterWeakensAConnection(String parameters, @Nullable String variable, String expected, int sinceLibpq)
            throws Exception {
        Map<String, String> environment =
                variable == null ? Map.of() : Map.of(variable.split("=", 2)[0], variable.split("=", 2)[1]);
        expect(parameters, environment, expected);
        String version = psql(Map.of(), "--version");
        assumeTrue(Integer.parseInt(version.replaceAll("(?s)\\D*(\\d+).*", "$1")) >= sinceLibpq, version);
        comparePsql();
    }

    private static void serve(X509CertificateHolder... chain) throws IOException {
        served = List.of(chain);
        Path data = server.dataFolder();
        Files.setOwner(writePem(data.resolve("server.crt"), (Object[]) chain), Files.getOwner(data));
        server.restart();
    }

    private static String trusting(Object... bundle) throws IOException {
        return "sslmode=verify-full sslrootcert=" + file(bundle);
    }

    private static Path file(Object... contents) throws IOException {
        return writePem(home.resolve(++files + ".pem"), contents);
    }

    private void expect(String parameters, String expected) {
        expect(parameters, Map.of(), expected);
    }

    /** @param expected how the connection is made, or words of our refusal */
    private void expect(String parameters, Map<String, String> variables, String expected) {
        // The name is never looked up: hostaddr says where to go.
        Target base = server.target()
                .with(Keyword.SSLMODE, "")
                .with(Keyword.HOST, "db.test")
                .with(Keyword.HOSTADDR, "127.0.0.1");
        String text = ConnectionString.format(base.values()) + " " + parameters;
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("HOME", home.toString());
        String outcome;
        try {
            outcome = Findings.ask(Target.parse(text, environment), QUERY);
        } catch (PistaException refusal) {
            outcome = "refused: " + refusal.getMessage();
        }
        assertThat(outcome)
                .as(parameters)
                .startsWith(ACCEPTED.contains(expected) ? expected : "refused")
                .contains(expected);
        attempts.add(new Attempt(text, environment, expected, served));
    }

    /** Comes last, so that our own side is tested where there is no psql. */
    private void comparePsql() throws Exception {
        for (Attempt attempt : attempts) {
            if (!attempt.chain().equals(served)) {
                serve(attempt.chain().toArray(X509CertificateHolder[]::new));
            }
            assertThat(psql(attempt.environment(), "-XwAt", "-c", QUERY, attempt.parameters()))
                    .as("psql with %s, where we say: %s", attempt.parameters(), attempt.expected())
                    .startsWith(ACCEPTED.contains(attempt.expected()) ? attempt.expected() : "psql: error");
        }
    }

    private static String psql(Map<String, String> environment, String... arguments) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.concat(Stream.of(SystemPrograms.require("psql")), Stream.of(arguments))
                        .toList());
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment().putAll(environment);
        builder.environment().put("LC_ALL", "C");
        return new String(
                builder.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8);
    }
}
