package dev.pista.engine.database.connect;

import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.CRL;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAPublicKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Judges a server's certificates as OpenSSL does for libpq. Java's own rules take any certificate in the root file as the
 * end of a chain and check nothing about it. Here a chain must end in a self-signed root, and all of it is checked.
 */
final class ServerTrust implements X509TrustManager {
    private static final String SERVER_AUTHENTICATION = "1.3.6.1.5.5.7.3.1";
    private static final int SMALLEST_RSA_BITS = 2048;
    /** Indexes of {@link X509Certificate#getKeyUsage}: signing, key encipherment and key agreement. */
    private static final List<Integer> HANDSHAKE_USAGES = List.of(0, 2, 4);

    private final List<X509Certificate> authorities;
    private final String source;
    private final List<CRL> revocations;
    private final @Nullable String host;

    /** Says in full why the server is not trusted. */
    static final class Refusal extends CertificateException {
        private static final long serialVersionUID = 1;

        Refusal(String why) {
            super(why);
        }
    }

    /**
     * @param source where the authorities come from, for messages
     * @param revocations if there are any, each certificate's issuer must have one
     * @param host the name that the certificate must be for; null if any will do
     */
    ServerTrust(List<X509Certificate> authorities, String source, List<CRL> revocations, @Nullable String host) {
        this.authorities = authorities;
        this.source = source;
        this.revocations = revocations;
        this.host = host;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] sent, String authType) throws CertificateException {
        List<X509Certificate> chain = chain(List.of(sent));
        for (int i = 0; i < chain.size(); i++) {
            checkAlone(chain.get(i), i == 0, i == chain.size() - 1);
        }
        validate(chain);
        if (host != null && !CertificateNames.match(sent[0], host)) {
            throw new Refusal("the server's certificate is not for the host name " + host);
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] sent, String authType) throws CertificateException {
        throw new CertificateException("only servers are judged");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }

    /** From the server's certificate to a root. Trusted issuers come first, and only they can follow a trusted one. */
    private List<X509Certificate> chain(List<X509Certificate> sent) throws Refusal {
        List<X509Certificate> chain = new ArrayList<>(sent.subList(0, 1));
        X509Certificate last = sent.get(0);
        while (!hasSigned(last, last)) {
            X509Certificate subject = last;
            boolean trusted = authorities.contains(subject);
            last = issuer(subject, authorities, chain)
                    .or(() -> trusted && chain.size() > 1 ? Optional.empty() : issuer(subject, sent, chain))
                    .orElseThrow(() -> trusted
                            ? new Refusal(source + " holds " + name(subject) + " but not the root above it: add "
                                    + subject.getIssuerX500Principal())
                            : notSigned());
            chain.add(last);
        }
        if (!authorities.contains(last)) {
            throw notSigned();
        }
        return chain;
    }

    private Refusal notSigned() {
        return new Refusal("the server's certificate is not signed by an authority in " + source);
    }

    /** A bundle may hold an authority's expired certificate beside its renewed one. */
    private static Optional<X509Certificate> issuer(
            X509Certificate subject, List<X509Certificate> candidates, List<X509Certificate> used) {
        return candidates.stream()
                .filter(candidate -> !used.contains(candidate) && hasSigned(candidate, subject))
                .max(Comparator.comparing(ServerTrust::isCurrent));
    }

    private static boolean hasSigned(X509Certificate issuer, X509Certificate subject) {
        if (!issuer.getSubjectX500Principal().equals(subject.getIssuerX500Principal())) {
            return false;
        }
        try {
            subject.verify(issuer.getPublicKey());
            return true;
        } catch (GeneralSecurityException otherKey) {
            return false;
        }
    }

    private static boolean isCurrent(X509Certificate certificate) {
        try {
            certificate.checkValidity();
            return true;
        } catch (CertificateException outOfDate) {
            return false;
        }
    }

    private static void checkAlone(X509Certificate certificate, boolean isServers, boolean isRoot)
            throws CertificateException {
        if (!isCurrent(certificate)) {
            throw new Refusal(name(certificate) + " has expired or is not yet valid: it runs from "
                    + certificate.getNotBefore().toInstant() + " to "
                    + certificate.getNotAfter().toInstant());
        }
        List<String> purposes = certificate.getExtendedKeyUsage();
        boolean[] usages = certificate.getKeyUsage();
        if ((purposes != null && !purposes.contains(SERVER_AUTHENTICATION))
                || (isServers && usages != null && HANDSHAKE_USAGES.stream().noneMatch(bit -> usages[bit]))) {
            throw new Refusal(name(certificate) + " is not meant for TLS servers");
        }
        PublicKey key = certificate.getPublicKey();
        if (key instanceof RSAPublicKey rsa && rsa.getModulus().bitLength() < SMALLEST_RSA_BITS) {
            throw new Refusal(name(certificate) + " has an RSA key of fewer than " + SMALLEST_RSA_BITS + " bits");
        }
        if (!isRoot && certificate.getSigAlgName().startsWith("SHA1with")) {
            throw new Refusal(name(certificate) + " is signed with SHA-1, which is too weak");
        }
    }

    /** The root is on the path as well as its anchor, so that its own constraints count and it can be revoked. */
    private void validate(List<X509Certificate> chain) throws CertificateException {
        try {
            PKIXParameters parameters = new PKIXParameters(Set.of(new TrustAnchor(chain.get(chain.size() - 1), null)));
            parameters.setPolicyQualifiersRejected(false);
            parameters.setRevocationEnabled(!revocations.isEmpty());
            parameters.addCertStore(
                    CertStore.getInstance("Collection", new CollectionCertStoreParameters(revocations)));
            CertPathValidator.getInstance("PKIX")
                    .validate(CertificateFactory.getInstance("X.509").generateCertPath(chain), parameters);
        } catch (CertPathValidatorException invalid) {
            String subject = name(chain.get(Math.max(0, invalid.getIndex())));
            if (invalid.getReason() == CertPathValidatorException.BasicReason.REVOKED) {
                throw new Refusal(subject + " has been revoked");
            }
            throw new Refusal(
                    invalid.getReason() == CertPathValidatorException.BasicReason.UNDETERMINED_REVOCATION_STATUS
                            ? "there is no current revocation list from the issuer of " + subject
                            : subject + " is not valid: " + invalid.getMessage());
        } catch (GeneralSecurityException failure) {
            throw new CertificateException(failure);
        }
    }

    private static String name(X509Certificate certificate) {
        return "the certificate " + certificate.getSubjectX500Principal();
    }
}
