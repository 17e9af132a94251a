package dev.pista.engine.workflow.dump;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Firing;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.ConstraintDdl;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.schema.ddl.MemberDdl;
import dev.pista.engine.schema.ddl.TableDdl;
import java.util.ArrayList;
import java.util.List;

/** The statements for one thing that hangs on a table or view. */
final class MemberStatements {
    private final Schema schema;

    MemberStatements(Schema schema) {
        this.schema = schema;
    }

    /** What its comment, owner and grants are kept under. */
    static List<ObjectId> annotated(TableMember member) {
        return member instanceof Constraint constraint && constraint.body() instanceof Constraint.Indexed
                ? List.of(member.id(), Indexes.indexId(constraint))
                : List.of(member.id());
    }

    /** The statement that creates it, and those that complete it. */
    List<String> create(TableMember member) {
        List<String> statements = new ArrayList<>();
        statements.add(member instanceof Constraint constraint ? add(constraint) : Ddl.create(member));
        statements.addAll(indexRoles(member));
        if (member instanceof Trigger trigger && trigger.firing() != Firing.ENABLED) {
            statements.add(alter(member, trigger.firing().sql() + " TRIGGER " + quote(trigger.name())));
        } else if (member instanceof Rule rule && rule.firing() != Firing.ENABLED) {
            statements.add(alter(member, rule.firing().sql() + " RULE " + quote(rule.name())));
        } else if (member instanceof Statistics statistics && statistics.target() != null) {
            statements.add(MemberDdl.statisticsTarget(statistics));
        }
        return statements;
    }

    /** What its table uses an index, or the index of a key, for. */
    List<String> indexRoles(TableMember member) {
        if (!(member instanceof Index
                || (member instanceof Constraint constraint && constraint.body() instanceof Constraint.Indexed))) {
            return List.of();
        }
        String name = member.id().name();
        Table table = schema.table(member.table());
        View view = table == null ? schema.view(member.table()) : null;
        List<String> statements = new ArrayList<>();
        if (table != null && name.equals(table.storage().clusterIndex())) {
            statements.add(alter(member, "CLUSTER ON " + quote(name)));
        }
        if (view != null && name.equals(view.storage().clusterIndex())) {
            statements.add("ALTER MATERIALIZED VIEW " + view.name() + " CLUSTER ON " + quote(name) + ";");
        }
        if (table != null && name.equals(table.replicaIdentity().index())) {
            statements.add(alter(member, TableDdl.replicaIdentity(table.replicaIdentity())));
        }
        return statements;
    }

    /** A partitioned table refuses {@code ONLY}, and so does a parent whose children must take a check. */
    private String add(Constraint constraint) {
        Table table = schema.table(constraint.table());
        boolean reachesOthers = (table != null && table.isPartitioned())
                || (constraint.body() instanceof Constraint.Check
                        && !schema.children(constraint.table()).isEmpty());
        return TableDdl.alter(constraint.table(), !reachesOthers, "ADD " + ConstraintDdl.definition(constraint));
    }

    private static String alter(TableMember member, String clause) {
        return TableDdl.alter(member.table(), false, clause);
    }
}
