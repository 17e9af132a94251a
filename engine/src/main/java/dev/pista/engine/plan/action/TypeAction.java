package dev.pista.engine.plan.action;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.ddl.Clauses;
import dev.pista.engine.schema.ddl.TypeDdl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements that change a type in place. A domain's constraint is added and dropped as an object of its own. */
public sealed interface TypeAction extends Action {
    Name type();

    @Override
    default ObjectId subject() {
        return ObjectId.of(Kind.TYPE, type());
    }

    record CreateDomain(Domain domain, List<DomainConstraint> constraints) implements TypeAction {
        @Override
        public Name type() {
            return domain.name();
        }

        @Override
        public String sql() {
            return TypeDdl.domain(domain, constraints);
        }
    }

    /** The neighbour is null only in an enum without values. */
    record AddEnumValue(
            @Override Name type, String value, @Nullable String neighbour, boolean before) implements TypeAction {
        @Override
        public String sql() {
            return "ALTER TYPE " + type + " ADD VALUE " + literal(value)
                    + (neighbour == null ? "" : (before ? " BEFORE " : " AFTER ") + literal(neighbour)) + ";";
        }
    }

    record RenameEnumValue(@Override Name type, String from, String to) implements TypeAction {
        @Override
        public String sql() {
            return "ALTER TYPE " + type + " RENAME VALUE " + literal(from) + " TO " + literal(to) + ";";
        }
    }

    record SetDomainDefault(@Override Name type, @Nullable Expression value) implements TypeAction {
        @Override
        public String sql() {
            return "ALTER DOMAIN " + type + (value == null ? " DROP DEFAULT" : " SET DEFAULT " + value) + ";";
        }
    }

    record SetDomainNotNull(@Override Name type, boolean notNull) implements TypeAction {
        @Override
        public String sql() {
            return "ALTER DOMAIN " + type + (notNull ? " SET" : " DROP") + " NOT NULL;";
        }
    }

    record ValidateDomainConstraint(DomainConstraint constraint) implements TypeAction {
        @Override
        public Name type() {
            return constraint.domain();
        }

        @Override
        public String sql() {
            return "ALTER DOMAIN " + type() + " VALIDATE CONSTRAINT " + quote(constraint.name()) + ";";
        }
    }

    /** Adds an attribute (nothing before), drops it (nothing after), or changes its type. */
    record ChangeAttribute(
            @Override Name type,
            @Nullable Attribute before,
            @Nullable Attribute after) implements TypeAction {
        @Override
        public String sql() {
            if (after == null) {
                return "ALTER TYPE " + type + " DROP ATTRIBUTE "
                        + quote(requireNonNull(before).name()) + ";";
            }
            return "ALTER TYPE " + type
                    + (before == null
                            ? " ADD ATTRIBUTE " + TypeDdl.attribute(after)
                            : " ALTER ATTRIBUTE " + quote(after.name()) + " TYPE " + after.type()
                                    + Clauses.collate(after.collation()))
                    + ";";
        }
    }
}
