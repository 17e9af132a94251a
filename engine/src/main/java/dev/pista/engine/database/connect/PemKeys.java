package dev.pista.engine.database.connect;

import dev.pista.engine.database.connect.ConnectionTest.Layer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.security.PrivateKey;
import java.util.Optional;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8DecryptorProviderBuilder;
import org.bouncycastle.openssl.jcajce.JcePEMDecryptorProviderBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;

/** Reads a private key in any of OpenSSL's PEM forms. Only this class loads Bouncy Castle, which is slow to start. */
final class PemKeys {
    private PemKeys() {}

    static PrivateKey read(Path file, Optional<String> passphrase) {
        requirePrivate(file);
        try (PEMParser parser = new PEMParser(Files.newBufferedReader(file, StandardCharsets.ISO_8859_1))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                if (block instanceof PrivateKeyInfo key) {
                    return convert(key);
                } else if (block instanceof PEMKeyPair pair) {
                    return convert(pair.getPrivateKeyInfo());
                } else if (block instanceof PEMEncryptedKeyPair || block instanceof PKCS8EncryptedPrivateKeyInfo) {
                    return convert(decrypt(block, file, passphrase));
                }
            }
            throw new ConnectFailure(Layer.TLS, file + " holds no private key in PEM form", null);
        } catch (IOException | IllegalStateException unreadable) {
            throw new ConnectFailure(Layer.TLS, "cannot read the private key file " + file, unreadable);
        }
    }

    /** As in libpq, a key of root's may also be read by its group. */
    private static void requirePrivate(Path file) {
        PosixFileAttributes attributes;
        try {
            attributes = Files.readAttributes(file, PosixFileAttributes.class);
        } catch (IOException | UnsupportedOperationException absentOrWindows) {
            return;
        }
        boolean roots = attributes.owner().getName().equals("root");
        if (attributes.permissions().stream()
                .anyMatch(permission -> !permission.name().startsWith("OWNER")
                        && !(roots && permission == PosixFilePermission.GROUP_READ))) {
            throw new ConnectFailure(
                    Layer.TLS, "others have access to the private key file " + file + ": chmod 0600 it", null);
        }
    }

    private static PrivateKey convert(PrivateKeyInfo key) throws IOException {
        return new JcaPEMKeyConverter()
                .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
                .getPrivateKey(key);
    }

    private static PrivateKeyInfo decrypt(Object block, Path file, Optional<String> passphrase) {
        char[] secret = passphrase
                .orElseThrow(() ->
                        new ConnectFailure(Layer.TLS, file + " is encrypted: give its passphrase as sslpassword", null))
                .toCharArray();
        BouncyCastleProvider provider = new BouncyCastleProvider();
        try {
            return block instanceof PEMEncryptedKeyPair pair
                    ? pair.decryptKeyPair(new JcePEMDecryptorProviderBuilder()
                                    .setProvider(provider)
                                    .build(secret))
                            .getPrivateKeyInfo()
                    : ((PKCS8EncryptedPrivateKeyInfo) block)
                            .decryptPrivateKeyInfo(new JceOpenSSLPKCS8DecryptorProviderBuilder()
                                    .setProvider(provider)
                                    .build(secret));
        } catch (IOException | OperatorCreationException | PKCSException wrong) {
            throw new ConnectFailure(Layer.TLS, "sslpassword does not open " + file, wrong);
        }
    }
}
