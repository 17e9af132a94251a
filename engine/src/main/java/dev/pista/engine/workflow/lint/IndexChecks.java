package dev.pista.engine.workflow.lint;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Deferral;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the indexes whose work another index of the table does. */
final class IndexChecks {
    private IndexChecks() {}

    /** An index, or the constraint that has one. */
    private record Indexed(TableMember member, Index index) {
        IndexShape shape() {
            return index.shape();
        }

        boolean isDeferrable() {
            return member instanceof Constraint constraint && constraint.deferral() != Deferral.NOT_DEFERRABLE;
        }

        /** An exclusion constraint, or a key {@code WITHOUT OVERLAPS}, does what no plain index does. */
        boolean excludes() {
            return member instanceof Constraint constraint
                    && !(constraint.body() instanceof Constraint.Key key && !key.withoutOverlaps());
        }

        String name() {
            return member.id().kind().label() + " " + quote(member.id().name());
        }
    }

    static void duplicateIndex(Inspection in) {
        forEachRelation(in, indexes -> {
            for (int i = 1; i < indexes.size(); i++) {
                Indexed later = indexes.get(i);
                indexes.subList(0, i).stream()
                        .filter(kept -> duplicates(later, kept))
                        .findFirst()
                        .ifPresent(kept -> report(in, later, kept, kept.name() + " has the same keys"));
            }
        });
    }

    static void redundantIndex(Inspection in) {
        forEachRelation(in, indexes -> {
            for (Indexed narrow : indexes) {
                indexes.stream()
                        .filter(wide -> isCoveredBy(narrow, wide))
                        .findFirst()
                        .ifPresent(wide -> report(in, narrow, wide, wide.name() + " starts with the same keys"));
            }
        });
    }

    /** Hands over the indexes of each table and materialized view, those most worth keeping first. */
    private static void forEachRelation(Inspection in, Consumer<List<Indexed>> check) {
        Map<Name, List<Indexed>> byRelation = new LinkedHashMap<>();
        for (TableMember member : in.schema.all(TableMember.class)) {
            Index index = Indexes.of(member);
            if (index != null) {
                byRelation
                        .computeIfAbsent(index.table(), table -> new ArrayList<>())
                        .add(new Indexed(member, index));
            }
        }
        for (List<Indexed> indexes : byRelation.values()) {
            if (indexes.size() > 1) {
                indexes.sort(Comparator.comparingInt(indexed -> rank(in, indexed)));
                check.accept(indexes);
            }
        }
    }

    private static int rank(Inspection in, Indexed indexed) {
        if (indexed.member() instanceof Constraint constraint) {
            return constraint.body() instanceof Constraint.Key key && key.primary() ? 0 : 1;
        }
        return (indexed.index().unique() ? 2 : 5) + (isNeeded(in, indexed) ? 0 : isAnnotated(in, indexed) ? 1 : 2);
    }

    private static boolean duplicates(Indexed one, Indexed kept) {
        IndexShape a = one.shape();
        IndexShape b = kept.shape();
        boolean enforcesMore = one.excludes()
                || (one.index().unique()
                        && (!kept.index().unique()
                                || one.isDeferrable() != kept.isDeferrable()
                                || (a.nullsNotDistinct() && !b.nullsNotDistinct())));
        return !enforcesMore
                && a.keys().size() == b.keys().size()
                && startsAlike(a, b)
                && Set.copyOf(a.include()).equals(Set.copyOf(b.include()));
    }

    private static boolean isCoveredBy(Indexed narrow, Indexed wide) {
        IndexShape a = narrow.shape();
        IndexShape b = wide.shape();
        if (narrow.index().unique() || narrow.excludes() || !a.method().equals("btree") || !startsAlike(a, b)) {
            return false;
        }
        Set<String> held = new HashSet<>(b.include());
        b.keys().forEach(key -> key.expression().asColumn().ifPresent(held::add));
        return held.containsAll(a.include())
                && (a.keys().size() < b.keys().size()
                        || a.include().size() < b.include().size());
    }

    /** Whether the second has the keys of the first at its start, for the same rows. */
    private static boolean startsAlike(IndexShape a, IndexShape b) {
        if (!a.method().equals(b.method()) || a.keys().size() > b.keys().size()) {
            return false;
        }
        for (int i = 0; i < a.keys().size(); i++) {
            IndexKey one = a.keys().get(i);
            IndexKey other = b.keys().get(i);
            if (!isSame(one.expression(), other.expression())
                    || !one.withExpression(other.expression())
                            .withStatistics(other.statistics())
                            .equals(other)) {
                return false;
            }
        }
        return isSame(a.predicate(), b.predicate());
    }

    private static boolean isSame(@Nullable Expression one, @Nullable Expression other) {
        if (one == null || other == null || one.equals(other)) {
            return Objects.equals(one, other);
        }
        return one.asColumn().isEmpty()
                && other.asColumn().isEmpty()
                && spelling(one).equals(spelling(other));
    }

    /** What is left without case, spacing, needless quotes and outer parentheses. */
    private static List<String> spelling(Expression expression) {
        return Tokens.unwrapped(expression.syntax().root().tokens()).stream()
                .map(token -> (token.isName() ? "" : token.type() + " ") + token.value())
                .toList();
    }

    private static void report(Inspection in, Indexed spare, Indexed kept, String message) {
        if (spare.index().parent() != null) {
            // A partition's copy comes and goes with its parent's index.
            return;
        }
        // A query may name a constraint in ON CONFLICT, and other storage was chosen for some reason.
        boolean certain = spare.member() instanceof Index
                && !isAnnotated(in, spare)
                && !numbersAnother(in, spare.index())
                && !mayServeForeignKey(in, spare, kept)
                && (spare.shape().parameters().isEmpty()
                        || spare.shape().parameters().equals(kept.shape().parameters()))
                && Objects.equals(spare.shape().tablespace(), kept.shape().tablespace());
        ObjectId id = spare.member().id();
        in.report(id, message, isNeeded(in, spare) ? null : new Fix.Remove(id, certain));
    }

    /** Whether other declarations name it, or it has no text of its own to remove. */
    private static boolean isNeeded(Inspection in, Indexed indexed) {
        Table table = in.schema.table(indexed.index().table());
        View view = in.schema.view(indexed.index().table());
        Storage storage = table != null ? table.storage() : view != null ? view.storage() : Storage.DEFAULT;
        String name = indexed.index().name().name();
        return in.isCopied(indexed.member().id())
                || name.equals(storage.clusterIndex())
                || (table != null && name.equals(table.replicaIdentity().index()))
                || !Indexes.copies(indexed.member(), in.schema).isEmpty();
    }

    /** Under psql, a foreign key between the two statements needs the first. */
    private static boolean mayServeForeignKey(Inspection in, Indexed spare, Indexed kept) {
        List<TableMember> inOrder = in.schema.members(spare.index().table());
        return spare.index().unique()
                && inOrder.indexOf(spare.member()) < inOrder.indexOf(kept.member())
                && in.schema.all(Constraint.class).stream()
                        .anyMatch(other -> other.body() instanceof Constraint.ForeignKey key
                                && key.target().equals(spare.index().table()));
    }

    /** Without it, an unnamed index that now gets its name with a number would get another name. */
    private static boolean numbersAnother(Inspection in, Index index) {
        String stem = index.name().name().replaceFirst("\\d+$", "");
        return in.schema.members(index.table(), Index.class).stream()
                .anyMatch(other -> in.declared.hasGeneratedName(other.id())
                        && other.name().name().startsWith(stem)
                        && other.name().compareTo(index.name()) > 0
                        && !duplicates(new Indexed(other, other), new Indexed(index, index)));
    }

    private static boolean isAnnotated(Inspection in, Indexed indexed) {
        return in.schema.comments().containsKey(indexed.member().id())
                || indexed.shape().hasStatisticsTargets()
                || in.declared
                        .hint(indexed.member().id(), Directive.RenamedFrom.class)
                        .isPresent()
                || in.declared
                        .hint(indexed.member().id(), Directive.FormerName.class)
                        .isPresent();
    }
}
