package dev.pista.engine.diff.spelling;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ViewDefault;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query or expression that a plan would send to the server, with the place that it stands in.
 *
 * @param owner the object whose declaration holds it
 * @param relation the table whose columns it may use without a {@code FROM}
 * @param type what its value is assigned to or, in a domain's check, the type of {@code VALUE}
 */
record CheckedText(
        SchemaObject owner,
        Place place,
        Expression text,
        @Nullable Name relation,
        @Nullable TypeRef type) {

    enum Place {
        QUERY,
        DEFAULT,
        /** A generated column, or a key of an index, of statistics or of a partitioning. */
        ROW_VALUE,
        /** A check, an index predicate or a row filter. */
        ROW_CONDITION,
        POLICY,
        DOMAIN_CHECK,
        /** The condition of a trigger or rule. */
        EVENT_CONDITION,
        RULE_ACTION,
        ROUTINE_BODY,
        RETYPE_USING,
        BACKFILL;

        /** Whether it runs halfway through the plan, when it can still read what later steps drop. */
        boolean isTransitional() {
            return this == RETYPE_USING || this == BACKFILL;
        }

        boolean holdsStatements() {
            return this == RULE_ACTION || this == ROUTINE_BODY;
        }
    }

    /** The texts of an object. Those of a table's columns are not the table's. */
    static List<CheckedText> of(SchemaObject object) {
        Collector texts = new Collector(object);
        if (object instanceof Column column) {
            texts.add(Place.DEFAULT, column.defaultValue(), null, column.type());
            if (column.value() instanceof ColumnValue.Generated generated) {
                texts.add(Place.ROW_VALUE, generated.expression(), column.table(), column.type());
            }
        } else if (object instanceof View view) {
            texts.add(Place.QUERY, view.query(), null, null);
        } else if (object instanceof Table table && table.partitionKey() != null) {
            table.partitionKey().keys().forEach(key -> texts.key(key.expression(), table.name()));
        } else if (object instanceof Domain domain) {
            texts.add(Place.DEFAULT, domain.defaultValue(), null, domain.base());
        } else if (object instanceof DomainConstraint constraint) {
            texts.add(Place.DOMAIN_CHECK, constraint.check(), null, TypeRef.of(constraint.domain()));
        } else if (object instanceof Routine routine) {
            routine.parameters().forEach(input -> texts.add(Place.DEFAULT, input.defaultValue(), null, input.type()));
            if (routine.body() instanceof Routine.Standard body) {
                texts.add(Place.ROUTINE_BODY, body.text(), null, null);
            }
        } else if (object instanceof Publication publication) {
            publication.tables().forEach(table -> texts.add(Place.ROW_CONDITION, table.filter(), table.table(), null));
        } else if (object instanceof TableMember member) {
            texts.member(member, member.table());
        }
        return texts.found;
    }

    private static final class Collector {
        private final SchemaObject owner;
        private final List<CheckedText> found = new ArrayList<>(0);

        Collector(SchemaObject owner) {
            this.owner = owner;
        }

        void member(TableMember member, Name table) {
            if (member instanceof Constraint constraint && constraint.body() instanceof Constraint.Check check) {
                add(Place.ROW_CONDITION, check.expression(), table, null);
            } else if (member instanceof Constraint constraint && constraint.body() instanceof Constraint.Indexed key) {
                index(key.index(), table);
            } else if (member instanceof Index index) {
                index(index.shape(), table);
            } else if (member instanceof Statistics statistics) {
                statistics.keys().forEach(key -> key(key, table));
            } else if (member instanceof Policy policy) {
                add(Place.POLICY, policy.using(), table, null);
                add(Place.POLICY, policy.withCheck(), table, null);
            } else if (member instanceof Trigger trigger) {
                add(Place.EVENT_CONDITION, trigger.condition(), table, null);
                trigger.columns().forEach(column -> key(Expression.column(column), table));
            } else if (member instanceof Rule rule) {
                add(Place.EVENT_CONDITION, rule.condition(), table, null);
                rule.actions().forEach(action -> add(Place.RULE_ACTION, action, table, null));
            } else if (member instanceof ViewDefault given) {
                add(Place.DEFAULT, given.expression(), null, null);
            }
        }

        private void index(IndexShape shape, Name table) {
            shape.keys().forEach(key -> key(key.expression(), table));
            shape.include().forEach(column -> key(Expression.column(column), table));
            add(Place.ROW_CONDITION, shape.predicate(), table, null);
        }

        void key(Expression key, Name table) {
            add(Place.ROW_VALUE, key, table, null);
        }

        void add(Place place, @Nullable Expression text, @Nullable Name relation, @Nullable TypeRef type) {
            if (text != null) {
                found.add(new CheckedText(owner, place, text, relation, type));
            }
        }
    }
}
