package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableClause;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.Clauses;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The clauses that change how a table or view is stored. */
final class StorageClauses {
    private StorageClauses() {}

    /** All but logging, and clustering on an index that the plan builds, which follows that build. */
    static List<TableClause> changes(Name relation, Storage before, Storage after, PlanDraft draft) {
        List<TableClause> clauses = new ArrayList<>();
        for (String clause : Clauses.parameterChanges(before.parameters(), after.parameters())) {
            boolean reset = clause.startsWith("RESET");
            Set<String> names = (reset ? before : after)
                    .parameters().values().keySet().stream()
                            .filter(name -> reset
                                    ? after.parameters().get(name) == null
                                    : !Objects.equals(
                                            before.parameters().get(name),
                                            after.parameters().get(name)))
                            .collect(toSet());
            clauses.add(new TableSetting.SetParameters(relation, names, clause));
        }
        if (!Objects.equals(before.tablespace(), after.tablespace())) {
            clauses.add(new TableSetting.SetTablespace(
                    relation,
                    requireNonNullElse(after.tablespace(), draft.inputs.types().defaultTablespace())));
        }
        if (!Objects.equals(before.accessMethod(), after.accessMethod())) {
            clauses.add(new TableSetting.SetAccessMethod(relation, requireNonNullElse(after.accessMethod(), "heap")));
        }
        String index = after.clusterIndex();
        if (!Objects.equals(before.clusterIndex(), index) && (index == null || !isBuilt(relation, index, draft))) {
            clauses.add(new TableSetting.ClusterOn(relation, index));
        }
        return clauses;
    }

    static boolean isBuilt(Name relation, String index, PlanDraft draft) {
        return draft.changes.creates(ObjectId.of(Kind.INDEX, relation.sibling(index)))
                || draft.changes.creates(ObjectId.member(Kind.CONSTRAINT, relation, index));
    }

    /** Gives a newly built index the roles that its table has for it. */
    static void restoreRoles(Name relation, String index, PendingStep build, PlanDraft draft) {
        Table table = draft.future.table(relation);
        View view = draft.future.view(relation);
        TableClause cluster = new TableSetting.ClusterOn(relation, index);
        Storage storage = table != null ? table.storage() : view != null ? view.storage() : Storage.DEFAULT;
        if (index.equals(storage.clusterIndex())) {
            draft.add(
                            view == null ? cluster : new ObjectAction.AlterView(view, cluster),
                            Phase.TABLE_SETTING,
                            "Mark " + quote(index) + " for clustering " + relation)
                    .after(build)
                    .inUnit(build.unit);
        }
        if (table != null && index.equals(table.replicaIdentity().index())) {
            setReplicaIdentity(table, draft).after(build).inUnit(build.unit);
        }
    }

    /** The columns of the new index must be {@code NOT NULL} by then, and those of the old one until then. */
    static PendingStep setReplicaIdentity(Table table, PlanDraft draft) {
        PendingStep step = draft.add(
                        new TableSetting.SetReplicaIdentity(table.name(), table.replicaIdentity()),
                        Phase.TABLE_SETTING,
                        "Set the replica identity of " + table.name())
                .provides(Fact.about(Fact.Type.IDENTIFIED, table.name()));
        table.columns().forEach(column -> step.follows(new Fact(Fact.Type.NOT_NULL, column.id())));
        return step;
    }
}
