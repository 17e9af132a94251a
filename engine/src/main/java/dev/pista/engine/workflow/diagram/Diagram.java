package dev.pista.engine.workflow.diagram;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Table;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.workflow.compare.ComparedObject;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.compare.Sides;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.sync.Status;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tables and their foreign keys, with what a plan or a comparison would do to them. A partitioned table stands for its
 * partitions.
 *
 * @param tables the riskiest first, then the others that change, then the rest by name
 * @param bareSchema the schema that is left out of names, if one holds most of the tables; otherwise empty
 */
public record Diagram(String title, List<TableBox> tables, List<Link> links, String bareSchema) {
    /** Up to this many columns, a diagram that has all of them can be read on one screen. */
    private static final int FEW_COLUMNS = 120;

    /** Half a schema may reference its table of users. Beyond this many, such neighbours of a change are only counted. */
    private static final int FEW_REFERRERS = 6;

    /** A foreign key, with the first of its columns at each end, or an inheritance, which has no columns. */
    public record Link(
            ObjectId id,
            Status status,
            Name from,
            String fromColumn,
            Name to,
            String toColumn,
            Form form,
            boolean optional) {
        public enum Form {
            MANY_TO_ONE,
            ONE_TO_ONE,
            INHERITANCE
        }

        public boolean touches(Name table) {
            return from.equals(table) || to.equals(table);
        }
    }

    public Diagram {
        tables = List.copyOf(tables);
        links = List.copyOf(links);
    }

    /** The tables of a schema that are in the scope. */
    public static Diagram of(String title, Schema schema, Scope scope) {
        return new DiagramBuilder(AlignedSchemas.none(schema, scope)).diagram(title);
    }

    /** The tables in the scope before and after a plan. */
    public static Diagram of(String title, PlanReview review, Scope scope) {
        return new DiagramBuilder(AlignedSchemas.of(review, scope)).diagram(title);
    }

    /** The tables of both sides. Only the given objects are marked as different. */
    public static Diagram of(Listing listing, List<ComparedObject> marked) {
        Sides sides = listing.comparison().sides();
        return new DiagramBuilder(AlignedSchemas.of(listing, marked))
                .diagram("What would make " + sides.target().name() + " match "
                        + sides.source().name());
    }

    /** The scope that holds every table of a schema. */
    public static Scope wholeOf(Schema schema) {
        return Scope.of(
                schema.all(Table.class).stream()
                        .map(table -> table.name().schema())
                        .distinct()
                        .toList(),
                Set.of());
    }

    /** A table's name as the diagram prints it. */
    public String label(Name table) {
        return table.schema().equals(bareSchema) ? table.name() : table.schema() + "." + table.name();
    }

    public Optional<TableBox> table(Name name) {
        return tables.stream().filter(table -> table.name().equals(name)).findFirst();
    }

    /** The table that a user means by a name, with or without its schema. */
    public Name find(String written) {
        String bare = Quoting.nameInOption(written);
        List<Name> found = tables.stream()
                .map(TableBox::name)
                .filter(name -> name.name().equals(bare)
                        || name.sql().equals(written)
                        || (name.schema() + "." + name.name()).equals(written))
                .toList();
        if (found.size() != 1) {
            throw new PistaException(
                    found.isEmpty()
                            ? "the diagram has no table " + written
                            : written + " is ambiguous: it may be "
                                    + Words.list(found.stream().map(Name::sql).toList(), 5));
        }
        return found.get(0);
    }

    /** The tables whose name holds the text, in any case, and then those with such a column. */
    public List<TableBox> search(String text) {
        String wanted = text.strip().toLowerCase(Locale.ROOT);
        Predicate<String> holds = name -> name.toLowerCase(Locale.ROOT).contains(wanted);
        ToIntFunction<TableBox> rank = table -> {
            if (table.name().name().equalsIgnoreCase(wanted)) {
                return 0;
            } else if (holds.test(
                    wanted.contains(".")
                            ? table.name().schema() + "." + table.name().name()
                            : table.name().name())) {
                return 1;
            }
            return table.lines().stream().map(TableBox.Line::name).anyMatch(holds) ? 2 : 3;
        };
        return tables.stream()
                .filter(table -> rank.applyAsInt(table) < 3)
                .sorted(Comparator.comparingInt(rank))
                .toList();
    }

    public boolean hasChanges() {
        return tables.stream().anyMatch(TableBox::isChanged);
    }

    /** Whether all columns are shown unless the user says otherwise. */
    public boolean isSmall() {
        return tables.stream().mapToInt(table -> table.lines().size()).sum() <= FEW_COLUMNS;
    }

    /**
     * The part that a user has asked for.
     *
     * @param focus if there are any, only these tables are drawn, with their neighbours
     * @param onlyChanges whether to draw only the tables that change, with their neighbours
     * @param allColumns or only those that belong to a key or change; null to have all of them if there are few
     */
    public Diagram part(Set<Name> focus, boolean onlyChanges, @Nullable Boolean allColumns) {
        Diagram part = !focus.isEmpty() ? around(focus) : onlyChanges ? aroundChanges() : this;
        return requireNonNullElse(allColumns, part.isSmall()) ? part : part.withKeysOnly(focus);
    }

    /** Some tables with their own links, and the tables at the other ends. */
    private Diagram around(Set<Name> middle) {
        List<Link> own = links.stream()
                .filter(link -> middle.contains(link.from()) || middle.contains(link.to()))
                .toList();
        Set<Name> kept = new HashSet<>(middle);
        own.forEach(link -> kept.addAll(List.of(link.from(), link.to())));
        return new Diagram(title, tables, own, bareSchema).keeping(kept, middle);
    }

    /** The tables that change, and their neighbours. */
    private Diagram aroundChanges() {
        Set<Name> changed =
                tables.stream().filter(TableBox::isChanged).map(TableBox::name).collect(toSet());
        Set<Name> kept = new HashSet<>(changed);
        links.stream().filter(link -> changed.contains(link.from())).forEach(link -> kept.add(link.to()));
        referrers(link -> changed.contains(link.to()) && !changed.contains(link.from())).values().stream()
                .filter(referrers -> referrers.size() <= FEW_REFERRERS)
                .forEach(kept::addAll);
        return keeping(kept, changed);
    }

    /** With only the columns that belong to a key or change. A table in focus keeps all, and its neighbours those that join them to it. */
    private Diagram withKeysOnly(Set<Name> focus) {
        Set<ObjectId> joined = links.stream()
                .flatMap(link -> Stream.of(
                        ObjectId.member(Kind.COLUMN, link.from(), link.fromColumn()),
                        ObjectId.member(Kind.COLUMN, link.to(), link.toColumn())))
                .collect(toSet());
        List<TableBox> shortened = tables.stream()
                .map(table -> focus.contains(table.name())
                        ? table
                        : table.keeping(line -> line.primaryKey()
                                || joined.contains(line.id())
                                || (focus.isEmpty()
                                        && (line.references() != null
                                                || (table.status() == Status.CHANGED
                                                        && line.status() != Status.IDENTICAL)))))
                .toList();
        return new Diagram(title, shortened, links, bareSchema);
    }

    private Diagram keeping(Set<Name> kept, Set<Name> middle) {
        Map<Name, Set<Name>> unseen = referrers(link -> middle.contains(link.to()) && !kept.contains(link.from()));
        return new Diagram(
                title,
                tables.stream()
                        .filter(table -> kept.contains(table.name()))
                        .map(table -> unseen.containsKey(table.name())
                                ? table.noting("referenced by "
                                        + Words.count(
                                                requireNonNull(unseen.get(table.name()))
                                                        .size(),
                                                "other table"))
                                : table)
                        .toList(),
                links.stream()
                        .filter(link -> kept.contains(link.from()) && kept.contains(link.to()))
                        .toList(),
                bareSchema);
    }

    private Map<Name, Set<Name>> referrers(Predicate<Link> counts) {
        return links.stream().filter(counts).collect(groupingBy(Link::to, Collectors.mapping(Link::from, toSet())));
    }
}
