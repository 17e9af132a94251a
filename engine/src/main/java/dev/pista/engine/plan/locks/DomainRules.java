package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.DomainConstraint;

/** Changes of types. Only a new rule of a domain touches tables: every column of the domain is checked against it. */
final class DomainRules extends Rules {
    DomainRules(Context context) {
        super(context);
    }

    void explain(TypeAction action) {
        KnownType type = simulated.types.named(action.type());
        if (action instanceof TypeAction.CreateDomain create) {
            simulated.types.add(create.domain());
            type.checks = create.constraints().size();
            if (type.defaultValue == null) {
                simulated.types.domains(simulated.types.use(create.domain().base())).stream()
                        .findFirst()
                        .ifPresent(base -> type.defaultValue = base.defaultValue);
            }
        } else if (action instanceof TypeAction.SetDomainDefault set) {
            type.defaultValue = set.value();
        } else if (action instanceof TypeAction.SetDomainNotNull set) {
            type.notNull = set.notNull();
            if (set.notNull()) {
                checkUsers(type);
            }
        } else if (action instanceof TypeAction.ValidateDomainConstraint) {
            checkUsers(type);
        }
    }

    void add(DomainConstraint constraint) {
        KnownType domain = simulated.types.named(constraint.domain());
        domain.checks++;
        if (constraint.valid()) {
            checkUsers(domain);
        }
    }

    /** A partitioned table holds no rows and is not locked, so each of its partitions speaks for itself. */
    private void checkUsers(KnownType domain) {
        for (KnownColumn column : domain.columns) {
            if (column.relation.hasRows()) {
                footprint.lock(column.relation, LockMode.SHARE);
                footprint.scan(column.relation);
            }
        }
        domain.domains.forEach(this::checkUsers);
    }
}
