package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TableSize;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statements of an online rewrite. Locks on its helpers are left out, since no query names them. */
final class RewriteRules extends Rules {
    RewriteRules(Context context) {
        super(context);
    }

    void explain(RewriteAction action) {
        if (action instanceof RewriteAction.LockView lock) {
            footprint.lock(simulated.relation(lock.view()), LockMode.ACCESS_EXCLUSIVE);
        } else if (action instanceof RewriteAction.Capture) {
            lock(action, LockMode.SHARE_ROW_EXCLUSIVE);
        } else if (action instanceof RewriteAction.CopyRows || action instanceof RewriteAction.Compare) {
            lock(action, LockMode.ACCESS_SHARE).forEach(footprint::scan);
        } else if (action instanceof RewriteAction.CatchUp) {
            lock(action, LockMode.SHARE);

        } else if (action instanceof RewriteAction.Seal || action instanceof RewriteAction.Abandon) {
            lock(action, LockMode.ACCESS_EXCLUSIVE);
        } else if (action instanceof RewriteAction.Exchange exchange) {
            exchange(exchange);
        }
    }

    private List<SimulatedRelation> lock(RewriteAction action, LockMode mode) {
        List<SimulatedRelation> family = simulated.relation(action.table()).withPartitions();
        footprint.lock(family, mode);
        return family;
    }

    /** The new tables count as having existed, since clients wait for them from here on. */
    private void exchange(RewriteAction.Exchange exchange) {
        List<SimulatedRelation> old = lock(exchange, LockMode.ACCESS_EXCLUSIVE);
        Map<Name, @Nullable TableSize> sizes = new HashMap<>();
        old.forEach(relation -> sizes.put(relation.name, relation.size));
        old.forEach(simulated::retire);
        exchange.tables().forEach(table -> simulated.add(table, true, sizes.get(table.name())));
        exchange.tables().forEach(simulated::joinParents);
        simulated.loadIndexesAndConstraints(exchange.members());
    }
}
