package dev.pista.engine.workflow.saved;

import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.ScopeFilter;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * A digest of each object that a plan manages or touches, by its name for people. It covers the object's OID, so that
 * one that was dropped and made again counts as changed. Data and sizes do not count.
 */
final class Fingerprints {
    private static final int DIGEST_CHARS = 16;
    private static final String OIDS = """
            SELECT o.family, n.nspname, o.parent, o.name, pg_catalog.string_agg(o.oid::text, ',' ORDER BY o.oid)
            FROM (SELECT 'relation', relnamespace, '', relname, oid FROM pg_catalog.pg_class
                  UNION ALL SELECT 'TYPE', typnamespace, '', typname, oid FROM pg_catalog.pg_type
                  UNION ALL SELECT 'ROUTINE', pronamespace, '', proname, oid FROM pg_catalog.pg_proc
                  UNION ALL SELECT m.family, c.relnamespace, c.relname::text, m.name, m.oid
                  FROM (SELECT 'CONSTRAINT', conrelid, conname, oid FROM pg_catalog.pg_constraint
                        UNION ALL SELECT 'TRIGGER', tgrelid, tgname, oid FROM pg_catalog.pg_trigger
                        UNION ALL SELECT 'POLICY', polrelid, polname, oid FROM pg_catalog.pg_policy
                       ) m (family, relation, name, oid)
                  JOIN pg_catalog.pg_class c ON c.oid = m.relation
                 ) o (family, namespace, parent, name, oid)
            JOIN pg_catalog.pg_namespace n ON n.oid = o.namespace
            WHERE n.nspname NOT IN ('pg_catalog', 'pg_toast', 'information_schema')
            GROUP BY 1, 2, 3, 4""";

    private final Schema schema;
    private final Scope scope;
    private final Set<ObjectId> touched = new HashSet<>();
    private final Set<String> ignored;
    private final Map<List<String>, String> oids;

    private Fingerprints(Schema schema, Scope scope, Plan plan, Map<List<String>, String> oids) {
        this.schema = schema;
        this.scope = scope;
        this.oids = oids;
        ignored = new HashSet<>(plan.ignored());
        plan.steps().stream().map(Step::subject).filter(Objects::nonNull).forEach(touched::add);
    }

    static Map<String, String> of(PlanningSession session, Scope scope, Plan plan) {
        return of(session.snapshot().schema(), scope, plan, readOids(session.connection()));
    }

    /** The OIDs are by family, schema, parent and name. */
    static Map<String, String> of(Schema schema, Scope scope, Plan plan, Map<List<String>, String> oids) {
        return new Fingerprints(schema, scope, plan, oids).digests();
    }

    private Map<String, String> digests() {
        ScopeFilter filter = new ScopeFilter(scope, schema);
        Map<String, String> digests = new TreeMap<>();
        for (SchemaObject object : schema.objects()) {
            boolean managed = filter.inScope(object) && filter.managesUndeclared(object) && !isIgnored(object);
            if (managed || touched.contains(object.id())) {
                digests.put(
                        object.id().toString(), PlanFile.digest(facts(object)).substring(0, DIGEST_CHARS));
            }
        }
        return digests;
    }

    private boolean isIgnored(SchemaObject object) {
        if (object instanceof Sequence sequence && sequence.owner() != null) {
            return ignored.contains(sequence.owner().parentName().sql())
                    || ignored.contains(sequence.id().label());
        } else if (object instanceof DomainConstraint constraint) {
            return ignored.contains(constraint.domain().sql());
        }
        return ignored.contains(
                object instanceof TableMember member
                        ? member.table().sql()
                        : object.id().label());
    }

    private List<Object> facts(SchemaObject object) {
        ObjectId id = object.id();
        List<Object> facts = new ArrayList<>();
        if (object instanceof Table table && !scope.manages(Scope.Managed.STORAGE_PARAMETERS)) {
            facts.add(table.withStorage(table.storage().withParameters(Options.NONE)));
        } else {
            facts.add(object);
        }
        facts.add(oids.getOrDefault(List.of(family(id.kind()), id.schema(), id.parent(), id.name()), ""));
        List<ObjectId> parts = new ArrayList<>(List.of(id));
        if (object instanceof Table table) {
            table.columns().forEach(column -> parts.add(column.id()));
        } else if (object instanceof View view) {
            view.columns().forEach(column -> parts.add(ObjectId.member(Kind.COLUMN, view.name(), column.name())));
        }
        for (ObjectId part : parts) {
            facts.add(schema.comments().getOrDefault(part, ""));
            // A plan that rebuilds an object gives it back the owner and grants that it had then.
            if (scope.manages(Scope.Managed.GRANTS) || (touched.contains(id) && !(object instanceof Table))) {
                facts.add(schema.owners().getOrDefault(part, ""));
                facts.add(schema.grantsOn(part));
            }
        }
        return facts;
    }

    private static String family(Kind kind) {
        return switch (kind) {
            case TABLE, VIEW, INDEX, SEQUENCE -> "relation";
            default -> kind.name();
        };
    }

    private static Map<List<String>, String> readOids(Connection connection) {
        Map<List<String>, String> oids = new HashMap<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(OIDS)) {
            while (rows.next()) {
                List<String> key = List.of(rows.getString(1), rows.getString(2), rows.getString(3), rows.getString(4));
                oids.put(key, rows.getString(5));
            }
        } catch (SQLException e) {
            throw new PistaException("failed to read the catalog: " + ServerErrors.describe(e), e);
        }
        return oids;
    }
}
