package dev.pista.engine.database.connect;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority that lasts for one test run. */
final class Authority {
    /** Unlike the JDK, it writes EC keys with the curve and public point that OpenSSL expects. */
    static final BouncyCastleProvider PROVIDER = new BouncyCastleProvider();

    private final Date from = Date.from(Instant.now().minus(Duration.ofDays(1)));
    private final Date until = Date.from(Instant.now().plus(Duration.ofDays(1)));

    private final X500Name name;
    private final KeyPair keys = newKeys("EC");
    private long serial;

    /** Adds to a certificate before it is signed. */
    interface Extras {
        void addTo(JcaX509v3CertificateBuilder certificate) throws Exception;
    }

    Authority(String name) throws Exception {
        this.name = new X500Name("CN=" + name);
    }

    static KeyPair newKeys(String algorithm) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm, PROVIDER);
        generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
        return generator.generateKeyPair();
    }

    static Path writePem(Path file, Object... objects) throws IOException {
        try (JcaPEMWriter writer = new JcaPEMWriter(Files.newBufferedWriter(file))) {
            for (Object object : objects) {
                writer.writeObject(object);
            }
        }
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    }

    X509CertificateHolder root() throws Exception {
        return builder(name, keys)
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
                .build(signer());
    }

    X509CertificateHolder issue(String commonName, KeyPair subject) throws Exception {
        return builder(new X500Name("CN=" + commonName), subject).build(signer());
    }

    /** Certifies another authority, or itself, or a server that has an authority's name and keys. */
    X509CertificateHolder certify(Authority subject, boolean expired, Extras extras) throws Exception {
        Date end = expired ? Date.from(Instant.now().minus(Duration.ofHours(1))) : until;
        var certificate = new JcaX509v3CertificateBuilder(
                name, BigInteger.valueOf(++serial), from, end, subject.name, subject.keys.getPublic());
        extras.addTo(certificate);
        return certificate.build(signer());
    }

    PrivateKey privateKey() {
        return keys.getPrivate();
    }

    X509CRLHolder revoke(BigInteger number) throws Exception {
        return new X509v2CRLBuilder(name, from)
                .setNextUpdate(until)
                .addCRLEntry(number, from, CRLReason.keyCompromise)
                .build(signer());
    }

    private JcaX509v3CertificateBuilder builder(X500Name subject, KeyPair subjectKeys) {
        return new JcaX509v3CertificateBuilder(
                name, BigInteger.valueOf(++serial), from, until, subject, subjectKeys.getPublic());
    }

    private ContentSigner signer() throws Exception {
        return new JcaContentSignerBuilder("SHA256withECDSA")
                .setProvider(PROVIDER)
                .build(keys.getPrivate());
    }
}
