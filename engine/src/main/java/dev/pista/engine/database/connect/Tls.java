package dev.pista.engine.database.connect;

import dev.pista.engine.database.connect.ConnectionTest.Layer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CRL;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.postgresql.ssl.NonValidatingFactory;

/** libpq's rules for which certificates to trust and to present. */
final class Tls {
    private static final String SYSTEM_ROOTS = "system";
    private static final Pattern HOST_NAME = Pattern.compile("(?![0-9.]+$)[A-Za-z0-9.-]*[A-Za-z0-9]");

    private Tls() {}

    static String mode(Target target) {
        boolean system = target.value(Keyword.SSLROOTCERT).orElse("").equals(SYSTEM_ROOTS);
        String usual = target.value(Keyword.REQUIRESSL).orElse("0").equals("1") ? "require" : "prefer";
        String mode = target.value(Keyword.SSLMODE).orElse(system ? "verify-full" : usual);
        if (system && !mode.equals("verify-full")) {
            throw new ConnectFailure(
                    Layer.TLS,
                    "sslrootcert=system needs sslmode=verify-full: anybody can get a certificate from a public authority",
                    null);
        }
        if (target.value(Keyword.SSLNEGOTIATION).orElse("").equals("direct") && !insists(mode)) {
            throw new ConnectFailure(
                    Layer.TLS,
                    "sslnegotiation=direct needs sslmode=require, verify-ca or verify-full: " + mode
                            + " could go on without TLS",
                    null);
        }
        return mode;
    }

    static boolean insists(String mode) {
        return mode.equals("require") || mode.startsWith("verify");
    }

    /** As in libpq, {@code require} checks the certificate too if there is a root file to check it by. */
    static boolean verifies(Target target) {
        return mode(target).startsWith("verify") || (mode(target).equals("require") && Files.exists(roots(target)));
    }

    static SSLSocket wrap(Socket plain, Endpoint endpoint, Target target) throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    identity(target),
                    new TrustManager[] {
                        verifies(target) ? trust(target, endpoint) : new NonValidatingFactory.NonValidatingTM()
                    },
                    null);
            SSLSocket socket =
                    (SSLSocket) context.getSocketFactory().createSocket(plain, endpoint.host(), endpoint.port(), true);
            SSLParameters parameters = socket.getSSLParameters();
            boolean named = target.value(Keyword.SSLSNI).orElse("1").equals("1")
                    && HOST_NAME.matcher(endpoint.host()).matches();
            parameters.setServerNames(named ? List.of(new SNIHostName(endpoint.host())) : List.of());
            String oldest = target.value(Keyword.SSL_MIN_PROTOCOL_VERSION).orElse("TLSv1.2");
            Optional<String> newest = target.value(Keyword.SSL_MAX_PROTOCOL_VERSION);
            parameters.setProtocols(Stream.of(parameters.getProtocols())
                    .filter(protocol ->
                            protocol.compareTo(oldest) >= 0 && protocol.compareTo(newest.orElse(protocol)) <= 0)
                    .toArray(String[]::new));
            socket.setSSLParameters(parameters);
            return socket;
        } catch (GeneralSecurityException | ConnectFailure failure) {
            plain.close();
            throw new IOException(
                    failure instanceof ConnectFailure
                            ? failure
                            : new ConnectFailure(Layer.TLS, failure.toString(), failure));
        }
    }

    static String describe(Throwable handshake) {
        Throwable root = handshake;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return (root instanceof ServerTrust.Refusal ? "" : "TLS failed: ") + root.getMessage();
    }

    private static Path roots(Target target) {
        return file(target, Keyword.SSLROOTCERT, "root.crt");
    }

    private static Path file(Target target, Keyword keyword, String usualName) {
        return target.value(keyword)
                .map(Path::of)
                .orElseGet(() -> target.files().tlsFile(usualName));
    }

    private static ServerTrust trust(Target target, Endpoint endpoint) throws GeneralSecurityException {
        boolean checksName = mode(target).equals("verify-full");
        if (checksName
                && target.value(Keyword.HOST).isEmpty()
                && target.value(Keyword.HOSTADDR).isPresent()) {
            throw new ConnectFailure(Layer.TLS, "sslmode=verify-full needs a host as well as hostaddr", null);
        }
        List<CRL> revocations = new ArrayList<>();
        for (Path file : revocationFiles(target)) {
            revocations.addAll(read(file, "revocation list", "X509 CRL", CertificateFactory::generateCRLs));
        }
        boolean system = target.value(Keyword.SSLROOTCERT).orElse("").equals(SYSTEM_ROOTS);
        return new ServerTrust(
                system ? systemAuthorities() : authorities(roots(target)),
                system ? "the Java runtime's trust store" : roots(target).toString(),
                revocations,
                checksName ? endpoint.host() : null);
    }

    private static List<X509Certificate> systemAuthorities() throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init((KeyStore) null);
        return List.of(((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers());
    }

    private static List<X509Certificate> authorities(Path file) {
        if (!Files.exists(file)) {
            throw new ConnectFailure(
                    Layer.TLS,
                    "root certificate file " + file
                            + " does not exist: name one with sslrootcert, or use sslrootcert=system",
                    null);
        }
        return certificates(file).stream().map(X509Certificate.class::cast).toList();
    }

    private static List<Path> revocationFiles(Target target) {
        List<Path> files = new ArrayList<>();
        target.value(Keyword.SSLCRL).map(Path::of).ifPresent(files::add);
        target.value(Keyword.SSLCRLDIR)
                .map(Path::of)
                .map(Tls::hashedRevocationFiles)
                .ifPresent(files::addAll);
        Path usual = target.files().tlsFile("root.crl");
        return files.isEmpty() && Files.exists(usual) ? List.of(usual) : files;
    }

    /** Those that {@code openssl rehash} has named, such as {@code 5d30f3c5.r0}. */
    private static List<Path> hashedRevocationFiles(Path folder) {
        try (Stream<Path> all = Files.list(folder)) {
            List<Path> hashed =
                    all.filter(file -> file.toString().matches(".*\\.r[0-9]+")).toList();
            if (hashed.isEmpty()) {
                throw new ConnectFailure(
                        Layer.TLS, folder + " holds no revocation list (run openssl rehash on it)", null);
            }
            return hashed;
        } catch (IOException unreadable) {
            throw new ConnectFailure(Layer.TLS, "cannot read the folder of revocation lists " + folder, unreadable);
        }
    }

    private static KeyManager[] identity(Target target) throws GeneralSecurityException, IOException {
        Path certificate = file(target, Keyword.SSLCERT, "postgresql.crt");
        if (!Files.exists(certificate)
                || target.value(Keyword.SSLCERTMODE).orElse("").equals("disable")) {
            return new KeyManager[0];
        }
        char[] noPassword = new char[0];
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry(
                "client",
                PemKeys.read(file(target, Keyword.SSLKEY, "postgresql.key"), target.value(Keyword.SSLPASSWORD)),
                noPassword,
                certificates(certificate).toArray(Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
        factory.init(store, noPassword);
        return factory.getKeyManagers();
    }

    private static Collection<? extends Certificate> certificates(Path file) {
        return read(file, "certificate", "CERTIFICATE", CertificateFactory::generateCertificates);
    }

    private interface Decoder<T> {
        Collection<? extends T> decode(CertificateFactory factory, InputStream bytes) throws GeneralSecurityException;
    }

    private static <T> Collection<? extends T> read(Path file, String what, String label, Decoder<T> decoder) {
        try {
            // Certificates, keys and lists may share a file, and the decoder would stop at one of another kind.
            String text = Files.readString(file, StandardCharsets.ISO_8859_1)
                    .replaceAll("(?s)-----BEGIN (?!" + label + "-)([A-Z0-9 ]+)-----.*?-----END \\1-----", "");
            var found = decoder.decode(
                    CertificateFactory.getInstance("X.509"),
                    new ByteArrayInputStream(text.strip().getBytes(StandardCharsets.ISO_8859_1)));
            if (found.isEmpty()) {
                throw new CertificateException("empty");
            }
            return found;
        } catch (IOException unreadable) {
            throw new ConnectFailure(Layer.TLS, "cannot read the " + what + " file " + file, unreadable);
        } catch (GeneralSecurityException damaged) {
            throw new ConnectFailure(Layer.TLS, file + " holds no " + what + " in PEM form", damaged);
        }
    }
}
