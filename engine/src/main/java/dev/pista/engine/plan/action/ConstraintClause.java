package dev.pista.engine.plan.action;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.ddl.ConstraintDdl;

/** The clauses about one constraint. */
public sealed interface ConstraintClause extends TableClause {
    Constraint constraint();

    @Override
    default Name table() {
        return constraint().table();
    }

    @Override
    default ObjectId subject() {
        return constraint().id();
    }

    /** Checks existing rows if the constraint is valid. */
    record AddConstraint(
            @Override Constraint constraint, @Override boolean only) implements ConstraintClause {
        @Override
        public String clause() {
            return "ADD " + ConstraintDdl.definition(constraint);
        }
    }

    /** The index takes the key's name. */
    record AddKeyUsingIndex(@Override Constraint constraint, Name index) implements ConstraintClause {
        @Override
        public String clause() {
            return "ADD " + ConstraintDdl.usingIndex(constraint, index.name());
        }
    }

    record ValidateConstraint(@Override Constraint constraint) implements ConstraintClause {
        @Override
        public String clause() {
            return "VALIDATE CONSTRAINT " + quote(constraint.name());
        }
    }

    /** Changes when a foreign key is checked. */
    record SetDeferral(@Override Constraint constraint) implements ConstraintClause {
        @Override
        public String clause() {
            return "ALTER CONSTRAINT " + quote(constraint.name()) + " "
                    + constraint.deferral().sql();
        }
    }

    record DropConstraint(@Override Constraint constraint) implements ConstraintClause {
        @Override
        public String clause() {
            return "DROP CONSTRAINT " + quote(constraint.name());
        }
    }
}
