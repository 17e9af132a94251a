package dev.pista.engine.workflow.lint;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.Table;
import java.util.List;
import java.util.Set;

/** The checks of primary and unique keys. */
final class KeyChecks {
    private KeyChecks() {}

    static void requirePrimaryKey(Inspection in) {
        for (Table table : in.tables()) {
            if (table.partition() == null
                    && !in.holdsThroughout(table, part -> identifiesRows(in, part))
                    && !holdsNoRows(in, table)
                    && !(table.inherits().isEmpty() && in.isIncomplete(table))
                    && !in.mayBeDoneByCode(table.name(), "primary key")) {
                boolean child = !table.inherits().isEmpty();
                in.report(table.id(), "the table has no primary key" + (child ? ", and a key is not inherited" : ""));
            }
        }
    }

    static void publicationNeedsIdentity(Inspection in) {
        for (Publication publication : in.schema.all(Publication.class)) {
            String operations = requireNonNullElse(publication.options().get("publish"), "update");
            if (!operations.contains("update") && !operations.contains("delete")) {
                continue;
            }
            Set<Name> named = publication.tables().stream()
                    .map(Publication.Published::table)
                    .collect(toSet());
            for (Table table : in.tables()) {
                List<Table> line = in.withAncestors(table);
                boolean published = publication.allTables()
                        || line.stream()
                                .map(Table::name)
                                .anyMatch(name -> named.contains(name)
                                        || publication.schemas().contains(name.schema()));
                String identity = table.replicaIdentity().mode();
                boolean identified = identity.equals("DEFAULT")
                        ? line.stream().anyMatch(part -> hasPrimaryKey(in, part))
                        : !identity.equals("NOTHING");
                if (published
                        && !identified
                        && !table.isPartitioned()
                        && !table.storage().unlogged()) {
                    in.report(
                            table.id(),
                            "UPDATE or DELETE fails, since publication " + quote(publication.name())
                                    + " publishes it and the table has no replica identity");
                }
            }
        }
    }

    static void preferBigintKey(Inspection in) {
        for (Column column : in.columns()) {
            if (Widening.isNarrow(column.type())
                    && Widening.numbering(column, in.declared).isPresent()) {
                in.report(
                        column.id(),
                        "the " + column.type() + " ends at "
                                + Words.number(SequenceOptions.defaults(column.type(), 1)
                                        .max()),
                        new Fix.Widen(column.id()));
            }
        }
    }

    static void keySequenceCycles(Inspection in) {
        in.forEachConstraint(Constraint.Key.class, (constraint, key) -> {
            Column column = key.columns().size() == 1
                    ? in.column(constraint.table(), key.columns().get(0))
                    : null;
            if (column != null
                    && column.local()
                    && Widening.numbering(column, in.declared)
                            .filter(SequenceOptions::cycle)
                            .isPresent()) {
                in.report(
                        column.id(),
                        "its sequence has CYCLE, and will repeat values that " + quote(constraint.name()) + " forbids");
            }
        });
    }

    static void uniqueAllowsNulls(Inspection in) {
        in.forEachConstraint(Constraint.Key.class, (constraint, key) -> {
            if (key.columns().size() > 1 && !key.index().nullsNotDistinct() && key.parentIndex() == null) {
                key.columns().stream()
                        .map(name -> in.column(constraint.table(), name))
                        .filter(column -> column != null && !column.notNull())
                        .findFirst()
                        .ifPresent(column -> in.report(
                                constraint.id(), "rows in which " + quote(column.name()) + " is NULL never conflict"));
            }
        });
    }

    private static boolean identifiesRows(Inspection in, Table table) {
        return hasPrimaryKey(in, table) || table.replicaIdentity().index() != null;
    }

    private static boolean hasPrimaryKey(Inspection in, Table table) {
        return in.schema.keys(table.name()).anyMatch(Constraint.Key::primary);
    }

    /** A parent that only lends its columns says so with {@code CHECK (false) NO INHERIT}. */
    private static boolean holdsNoRows(Inspection in, Table table) {
        return in.schema.members(table.name(), Constraint.class).stream()
                .anyMatch(constraint -> constraint.body() instanceof Constraint.Check check
                        && check.expression().syntax().root().uncast().is("false"));
    }
}
