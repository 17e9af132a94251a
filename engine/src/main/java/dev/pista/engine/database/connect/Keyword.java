package dev.pista.engine.database.connect;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The connection parameters of libpq, and the variables that stand in for them. */
public enum Keyword {
    HOST("PGHOST"),
    HOSTADDR("PGHOSTADDR"),
    PORT("PGPORT"),
    DBNAME("PGDATABASE"),
    USER("PGUSER"),
    PASSWORD("PGPASSWORD"),
    PASSFILE("PGPASSFILE"),
    SERVICE("PGSERVICE"),
    OPTIONS("PGOPTIONS"),
    APPLICATION_NAME("PGAPPNAME"),
    FALLBACK_APPLICATION_NAME(null),
    CONNECT_TIMEOUT("PGCONNECT_TIMEOUT"),
    TARGET_SESSION_ATTRS("PGTARGETSESSIONATTRS"),
    LOAD_BALANCE_HOSTS("PGLOADBALANCEHOSTS"),
    REQUIRE_AUTH("PGREQUIREAUTH"),
    CHANNEL_BINDING("PGCHANNELBINDING"),
    SSLMODE("PGSSLMODE"),
    SSLNEGOTIATION("PGSSLNEGOTIATION"),
    SSLCERT("PGSSLCERT"),
    SSLKEY("PGSSLKEY"),
    SSLPASSWORD(null),
    SSLCERTMODE("PGSSLCERTMODE"),
    SSLROOTCERT("PGSSLROOTCERT"),
    SSLCRL("PGSSLCRL"),
    SSLCRLDIR("PGSSLCRLDIR"),
    /** The old spelling of {@code sslmode=require}. */
    REQUIRESSL("PGREQUIRESSL"),
    REQUIREPEER("PGREQUIREPEER"),
    SSLSNI("PGSSLSNI"),
    SSL_MIN_PROTOCOL_VERSION("PGSSLMINPROTOCOLVERSION"),
    SSL_MAX_PROTOCOL_VERSION("PGSSLMAXPROTOCOLVERSION"),
    GSSENCMODE("PGGSSENCMODE"),
    KRBSRVNAME("PGKRBSRVNAME"),
    GSSLIB("PGGSSLIB"),
    GSSDELEGATION("PGGSSDELEGATION"),
    MIN_PROTOCOL_VERSION("PGMINPROTOCOLVERSION"),
    MAX_PROTOCOL_VERSION("PGMAXPROTOCOLVERSION"),
    KEEPALIVES(null),
    KEEPALIVES_IDLE(null),
    KEEPALIVES_INTERVAL(null),
    KEEPALIVES_COUNT(null),
    /** Has no effect: Java cannot set it on a socket. */
    TCP_USER_TIMEOUT(null),
    /** Has no effect: the driver always talks UTF-8, and the server converts. */
    CLIENT_ENCODING(null),
    /** Has no effect, as on every current server. */
    SSLCOMPRESSION(null),
    /** Not libpq's, like all below: the session's time zone. */
    TIMEZONE("PGTZ"),
    /** The session's style and order of dates. */
    DATESTYLE("PGDATESTYLE"),
    /** Where to tunnel through: a name from the user's SSH config, or {@code [user@]host[:port]}. */
    SSH("PISTA_SSH"),
    /** A file to read in place of {@code ~/.ssh/config}. It can run commands, so no connection string may name it. */
    SSH_CONFIG("PISTA_SSH_CONFIG");

    private final @Nullable String variable;

    Keyword(@Nullable String variable) {
        this.variable = variable;
    }

    /** As a connection string spells it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isSecret() {
        return this == PASSWORD || this == SSLPASSWORD;
    }

    Optional<String> variable() {
        return Optional.ofNullable(variable);
    }

    static Optional<Keyword> named(String label) {
        return Arrays.stream(values())
                .filter(keyword -> keyword != SSH_CONFIG && keyword.label().equals(label))
                .findFirst();
    }

    /** The values that it takes; empty if it takes any. */
    List<String> choices() {
        return switch (this) {
            case SSLMODE -> List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");
            case CHANNEL_BINDING, GSSENCMODE -> List.of("disable", "prefer", "require");
            case TARGET_SESSION_ATTRS ->
                List.of("any", "read-write", "read-only", "primary", "standby", "prefer-standby");
            case LOAD_BALANCE_HOSTS -> List.of("disable", "random");
            case SSLNEGOTIATION -> List.of("postgres", "direct");
            case SSLCERTMODE -> List.of("disable", "allow");
            case SSLSNI, KEEPALIVES, REQUIRESSL -> List.of("0", "1");
            case GSSDELEGATION -> List.of("0");
            case MIN_PROTOCOL_VERSION -> List.of("3.0");
            case MAX_PROTOCOL_VERSION -> List.of("3.0", "3.2", "latest");
            case SSL_MIN_PROTOCOL_VERSION, SSL_MAX_PROTOCOL_VERSION ->
                List.of("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3");
            default -> List.of();
        };
    }

    /** As in libpq, an empty value is a mistake here. Taken as no value, it would hide a stricter one and give the default. */
    boolean refusesEmpty() {
        return switch (this) {
            case SSLMODE, CHANNEL_BINDING, GSSENCMODE, SSLNEGOTIATION, SSLCERTMODE, TARGET_SESSION_ATTRS -> true;
            default -> false;
        };
    }

    /** One spelling for a value that libpq takes in several. */
    String canonical(String value) {
        if (this == SSL_MIN_PROTOCOL_VERSION || this == SSL_MAX_PROTOCOL_VERSION) {
            return choices().stream()
                    .filter(value::equalsIgnoreCase)
                    .findFirst()
                    .orElse(value);
        }
        if ((isNumber() || this == KEEPALIVES) && value.strip().matches("[-+]?[0-9]{1,10}")) {
            long number = Long.parseLong(value.strip());
            // Below zero is as good as zero, and days of waiting are as good as years.
            return String.valueOf(
                    this == KEEPALIVES ? Long.signum(Math.abs(number)) : Math.max(0, Math.min(number, 999_999)));
        }
        return value;
    }

    boolean isNumber() {
        return this == CONNECT_TIMEOUT
                || this == KEEPALIVES_IDLE
                || this == KEEPALIVES_INTERVAL
                || this == KEEPALIVES_COUNT
                || this == TCP_USER_TIMEOUT;
    }
}
