package dev.pista.engine.database.connect;

import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;

/** Whether a certificate is for a host, by libpq's rules. */
final class CertificateNames {
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;

    private CertificateNames() {}

    /** The common name counts only if there is no alternative name of the host's kind. */
    static boolean match(X509Certificate certificate, String host) throws CertificateParsingException {
        var address = Endpoint.numeric(host);
        boolean hasOwnKind = false;
        Collection<List<?>> names = Objects.requireNonNullElse(certificate.getSubjectAlternativeNames(), List.of());
        for (List<?> entry : names) {
            Object kind = entry.get(0);
            String name = String.valueOf(entry.get(1));
            if ((kind.equals(DNS_NAME) && covers(name, host))
                    || (kind.equals(IP_ADDRESS) && address.isPresent() && address.equals(Endpoint.numeric(name)))) {
                return true;
            }
            hasOwnKind |= kind.equals(address.isPresent() ? IP_ADDRESS : DNS_NAME);
        }
        return !hasOwnKind
                && commonName(certificate).filter(name -> covers(name, host)).isPresent();
    }

    /** A star stands for the whole first label. The pattern ignores the case of ASCII letters alone. */
    private static boolean covers(String name, String host) {
        String pattern = name.startsWith("*.") && name.length() > 2
                ? "[^.]+" + Pattern.quote(name.substring(1))
                : Pattern.quote(name);
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).matcher(host).matches();
    }

    /** The first, in the certificate's own order. */
    private static Optional<String> commonName(X509Certificate certificate) throws CertificateParsingException {
        try {
            return new LdapName(certificate.getSubjectX500Principal().getName())
                    .getRdns().stream()
                            .filter(part -> part.getType().equalsIgnoreCase("CN"))
                            .map(Rdn::getValue)
                            .map(String::valueOf)
                            .findFirst();
        } catch (InvalidNameException unreadable) {
            throw new CertificateParsingException(unreadable);
        }
    }
}
