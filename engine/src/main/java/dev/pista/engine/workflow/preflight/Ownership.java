package dev.pista.engine.workflow.preflight;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.plan.action.TableClause;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the objects that steps change and the role does not own, and the schemas in which it may not create. */
final class Ownership {
    /** A superuser has the privileges of every role. */
    private static final String OWN_ROLES =
            "SELECT rolname FROM pg_catalog.pg_roles WHERE pg_catalog.pg_has_role(oid, 'USAGE')";

    private static final String OWN_SCHEMAS =
            "SELECT nspname FROM pg_catalog.pg_namespace WHERE pg_catalog.pg_has_role(nspowner, 'USAGE')";

    private static final String CLOSED_SCHEMAS = """
            SELECT nspname, pg_catalog.pg_get_userbyid(nspowner) FROM pg_catalog.pg_namespace
            WHERE NOT pg_catalog.has_schema_privilege(oid, 'CREATE')""";

    private static final String CLOSED_DATABASE = """
            SELECT datname, pg_catalog.pg_get_userbyid(datdba) FROM pg_catalog.pg_database
            WHERE datname = pg_catalog.current_database() AND NOT pg_catalog.has_database_privilege(oid, 'CREATE')""";
    private static final String TRIGGER_PRIVILEGE = """
            SELECT nspname, relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'v', 'f') AND relacl IS NOT NULL AND pg_catalog.has_table_privilege(c.oid, 'TRIGGER')""";

    private final Schema database;
    private final Renames back;

    Ownership(Schema database, Renames renames) {
        this.database = database;
        back = renames.inverse();
    }

    List<PreflightReport.NotOwned> check(Connection connection, List<NumberedAction> actions) throws SQLException {
        Set<String> ownRoles =
                Rows.of(connection, OWN_ROLES).stream().map(row -> row.get(0)).collect(toSet());
        Set<String> ownSchemas = Set.copyOf(Rows.firstColumn(connection, OWN_SCHEMAS));
        Map<String, String> closedSchemas =
                Rows.of(connection, CLOSED_SCHEMAS).stream().collect(toMap(row -> row.get(0), row -> row.get(1)));
        Set<Name> mayTrigger = Rows.of(connection, TRIGGER_PRIVILEGE).stream()
                .map(row -> new Name(row.get(0), row.get(1)))
                .collect(toSet());
        Map<String, PreflightReport.NotOwned> found = new LinkedHashMap<>();
        for (NumberedAction numbered : actions) {
            Action action = numbered.action();
            if (action instanceof ObjectAction.Create create
                    && create.object() instanceof Trigger trigger
                    && mayTrigger.contains(trigger.table())) {
                continue;
            }
            // The owner of a schema may drop what others have put there.
            if (action instanceof ObjectAction.Drop
                    && !action.subject().isMember()
                    && ownSchemas.contains(back.schema(action.subject().schema()))) {
                continue;
            }
            for (ObjectId id : changed(action).map(this::inDatabase).toList()) {
                String owner = database.owners().get(id);
                if (owner != null && !ownRoles.contains(owner)) {
                    add(found, id.toString(), owner, numbered.step());
                }
            }
            if (action instanceof RewriteAction.Capture) {
                for (List<String> row : Rows.of(connection, CLOSED_DATABASE)) {
                    add(
                            found,
                            "database " + quote(row.get(0)) + " (no CREATE privilege, which an online rewrite needs)",
                            row.get(1),
                            numbered.step());
                }
            }
            String schema = back.schema(action.subject().schema());
            if (needsCreate(action) && closedSchemas.containsKey(schema)) {
                add(
                        found,
                        "schema " + quote(schema) + " (no CREATE privilege)",
                        closedSchemas.get(schema),
                        numbered.step());
            }
        }
        return List.copyOf(found.values());
    }

    /** The objects whose owner alone may run the action. What hangs on a table is its table's. */
    private Stream<ObjectId> changed(Action action) {
        if (action instanceof TableSetting.AttachPartition attach) {
            return Stream.of(relation(attach.table()), relation(attach.partition()));
        }
        if (action instanceof TableClause clause) {
            Stream<Table> reached = clause instanceof TableSetting || clause.only()
                    ? Stream.of()
                    : database.descendants(back.relationOrType(clause.table())).stream();
            return Stream.concat(Stream.of(relation(clause.table())), reached.map(Table::id));
        }
        if (action instanceof ObjectAction.CreateTable create) {
            return create.table().parents().stream().map(this::relation);
        }
        if (action instanceof IndexAction.CreateIndex create) {
            return Stream.of(relation(create.index().table()));
        }
        if (action instanceof ObjectAction.Create create && create.object() instanceof TableMember member) {
            return Stream.of(relation(member.table()));
        }
        ObjectId id = action instanceof ObjectAction.Rename rename ? rename.from() : action.subject();
        if (database.get(inDatabase(id)) instanceof Index index) {
            return Stream.of(relation(index.table()));
        }
        return Stream.of(id.isMember() ? relation(id.parentName()) : id);
    }

    private static boolean needsCreate(Action action) {
        if (action instanceof ConstraintClause.AddConstraint add) {
            return add.constraint().body() instanceof Constraint.Indexed;
        }
        boolean defines = action instanceof ObjectAction.Create
                || action instanceof ObjectAction.Replace
                || action instanceof ObjectAction.Rename;
        return (defines && !action.subject().isMember())
                || action instanceof ObjectAction.CreateTable
                || action instanceof RewriteAction.Exchange
                || action instanceof IndexAction.CreateIndex
                || action instanceof TypeAction.CreateDomain;
    }

    private ObjectId relation(Name name) {
        return database.relationId(back.relationOrType(name));
    }

    private ObjectId inDatabase(ObjectId id) {
        return database.has(id) ? id : back.apply(id);
    }

    private static void add(Map<String, PreflightReport.NotOwned> found, String object, String owner, int step) {
        List<Integer> steps = found.computeIfAbsent(
                        object, key -> new PreflightReport.NotOwned(object, owner, new ArrayList<>()))
                .steps();
        if (steps.isEmpty() || steps.get(steps.size() - 1) != step) {
            steps.add(step);
        }
    }
}
