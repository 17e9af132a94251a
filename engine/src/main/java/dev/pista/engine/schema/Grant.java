package dev.pista.engine.schema;

import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** One privilege, such as {@code SELECT}, that a role holds. */
public record Grant(String grantee, String privilege, boolean grantable) implements Comparable<Grant> {
    /** Every role. No real role can have this name. */
    public static final String PUBLIC = "public";

    private static final Comparator<Grant> ORDER =
            Comparator.comparing(Grant::grantee).thenComparing(Grant::privilege).thenComparing(Grant::grantable);

    /** What others hold on a new object of this kind when no default privileges apply. */
    public static List<Grant> builtIn(Kind kind) {
        return switch (kind) {
            case ROUTINE -> List.of(new Grant(PUBLIC, "EXECUTE", false));
            case TYPE -> List.of(new Grant(PUBLIC, "USAGE", false));
            default -> List.of();
        };
    }

    /** What {@code ALL} stands for on an object of this kind; empty if it has no privileges. */
    public static List<String> all(Kind kind, int majorVersion) {
        return switch (kind) {
            case TABLE, VIEW ->
                majorVersion >= 17
                        ? List.of(
                                "SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "REFERENCES", "TRIGGER", "MAINTAIN")
                        : List.of("SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "REFERENCES", "TRIGGER");
            case COLUMN -> List.of("SELECT", "INSERT", "UPDATE", "REFERENCES");
            case SEQUENCE -> List.of("SELECT", "UPDATE", "USAGE");
            case ROUTINE -> List.of("EXECUTE");
            case SCHEMA -> List.of("CREATE", "USAGE");
            case TYPE, SERVER, FOREIGN_DATA_WRAPPER -> List.of("USAGE");
            default -> List.of();
        };
    }

    /** Grants it, or revokes it. To revoke a grantable one is to revoke only the option. */
    public void change(Set<Grant> held, boolean grant) {
        Grant plain = new Grant(grantee, privilege, false);
        Grant withOption = new Grant(grantee, privilege, true);
        boolean couldGrant = held.remove(withOption);
        boolean had = held.remove(plain) || couldGrant;
        if (grant) {
            held.add(grantable || couldGrant ? withOption : plain);
        } else if (grantable && had) {
            held.add(plain);
        }
    }

    /** Whether both give the same privilege to the same role, with or without the grant option. */
    public boolean isSamePrivilege(Grant other) {
        return grantee.equals(other.grantee) && privilege.equals(other.privilege);
    }

    @Override
    public int compareTo(Grant other) {
        return ORDER.compare(this, other);
    }
}
