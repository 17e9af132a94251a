package dev.pista.engine.session;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.catalog.BuiltIns;
import dev.pista.engine.catalog.TypeFacts;
import dev.pista.engine.connect.Rows;
import dev.pista.engine.connect.ServerErrors;
import dev.pista.engine.model.Grant;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectClass;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.planner.ServerFacts;
import dev.pista.engine.sql.ExtensionMemberDdl;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks a server what the planner wants to know, and remembers the answers. */
final class LiveFacts implements ServerFacts {
    private final Connection connection;
    private final TypeFacts types;
    private final Map<Name, Optional<Counter>> counters = new HashMap<>();
    private final Map<Name, Boolean> filled = new HashMap<>();
    private final Map<String, List<Member>> members = new HashMap<>();
    private @Nullable Map<String, List<String>> requiredExtensions;
    private @Nullable Set<Name> withoutToast;
    private @Nullable Map<String, Role> roles;

    LiveFacts(Connection connection) {
        this.connection = connection;
        types = TypeFacts.of(connection);
    }

    @Override
    public TypeFacts types() {
        return types;
    }

    @Override
    public Optional<Counter> counter(Name sequence) {
        return counters.computeIfAbsent(sequence, this::readCounter);
    }

    @Override
    public List<String> requiredExtensions(String extension) {
        if (requiredExtensions == null) {
            requiredExtensions = BuiltIns.requiredExtensions(connection);
        }
        return requiredExtensions.getOrDefault(extension, List.of());
    }

    @Override
    public List<Member> members(List<String> extensions, ObjectClass objects) {
        return members.computeIfAbsent(ExtensionMemberDdl.privileges(extensions, objects), this::readMembers);
    }

    private List<Member> readMembers(String query) {
        Map<Long, Member> found = new HashMap<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                Member read = new Member(
                        new Name(rows.getString(2), rows.getString(3)), rows.getString(4), new ArrayList<>());
                Member member = found.computeIfAbsent(rows.getLong(1), oid -> read);
                if (rows.getString(6) != null) {
                    member.grants().add(new Grant(rows.getString(5), rows.getString(6), rows.getBoolean(7)));
                }
            }
        } catch (SQLException e) {
            throw new PistaException("failed to read the catalog: " + ServerErrors.describe(e), e);
        }
        return List.copyOf(found.values());
    }

    @Override
    public Role role(String name) {
        if (roles == null) {
            Map<String, Role> found = new HashMap<>();
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(
                            "SELECT rolname, pg_has_role(oid, 'USAGE') FROM pg_catalog.pg_roles")) {
                while (rows.next()) {
                    found.put(rows.getString(1), rows.getBoolean(2) ? Role.OURS : Role.OTHER);
                }
            } catch (SQLException e) {
                throw new PistaException("failed to read the catalog: " + ServerErrors.describe(e), e);
            }
            roles = found;
        }
        return roles.getOrDefault(name, Role.MISSING);
    }

    @Override
    public boolean mayRead(String role, Name relation) {
        String query = "SELECT rolsuper OR has_table_privilege(oid, to_regclass(" + literal(relation.sql())
                + "), 'SELECT') FROM pg_catalog.pg_roles WHERE rolname = " + literal(role);
        try {
            return Rows.firstColumn(connection, query).contains("t");
        } catch (SQLException e) {
            throw new PistaException("failed to look up " + relation + ": " + ServerErrors.describe(e), e);
        }
    }

    @Override
    public boolean lacksToast(Name relation) {
        if (withoutToast == null) {
            withoutToast = readRelationsWithoutToast();
        }
        return withoutToast.contains(relation);
    }

    @Override
    public boolean isOlder(ObjectId one, ObjectId other) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT " + birth(one) + " < " + birth(other))) {
            return row.next() && row.getBoolean(1);
        } catch (SQLException e) {
            throw new PistaException("failed to look up " + one + ": " + ServerErrors.describe(e), e);
        }
    }

    /** A number that grows with each object that is made, or null for the kinds that are not looked up. */
    private static String birth(ObjectId id) {
        String parent = "to_regclass(" + literal(id.parentName().sql()) + ")";
        return switch (id.kind()) {
            case TABLE, VIEW, INDEX, SEQUENCE -> "to_regclass(" + literal(id.label()) + ")::oid";
            case TYPE -> "to_regtype(" + literal(id.label()) + ")::oid";
            case COLUMN ->
                "(SELECT attnum FROM pg_attribute WHERE attrelid = " + parent + " AND attname = " + literal(id.name())
                        + ")";
            case CONSTRAINT ->
                "(SELECT oid FROM pg_constraint WHERE conrelid = " + parent + " AND conname = " + literal(id.name())
                        + ")";
            case POLICY ->
                "(SELECT oid FROM pg_policy WHERE polrelid = " + parent + " AND polname = " + literal(id.name()) + ")";
            case TRIGGER ->
                "(SELECT oid FROM pg_trigger WHERE tgrelid = " + parent + " AND tgname = " + literal(id.name()) + ")";
            default -> "NULL::oid";
        };
    }

    private Set<Name> readRelationsWithoutToast() {
        Set<Name> relations = new HashSet<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("""
                        SELECT n.nspname, c.relname
                        FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                        WHERE c.relkind IN ('r', 'm') AND c.reltoastrelid = 0""")) {
            while (rows.next()) {
                relations.add(new Name(rows.getString(1), rows.getString(2)));
            }
        } catch (SQLException e) {
            throw new PistaException("failed to read the catalog: " + ServerErrors.describe(e), e);
        }
        return relations;
    }

    @Override
    public boolean holdsRows(Name table) {
        return filled.computeIfAbsent(table, this::findRow);
    }

    private boolean findRow(Name table) {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT WHERE row_security_active(" + literal(table.sql())
                        + "::regclass) OR EXISTS (SELECT FROM " + table.sql() + ")")) {
            return rows.next();
        } catch (SQLException notReadable) {
            return true;
        }
    }

    private Optional<Counter> readCounter(Name sequence) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT last_value, is_called FROM " + sequence.sql())) {
            return row.next() ? Optional.of(new Counter(row.getLong(1), row.getBoolean(2))) : Optional.empty();
        } catch (SQLException notReadable) {
            // The server itself still refuses bounds that leave the counter out.
            return Optional.empty();
        }
    }
}
