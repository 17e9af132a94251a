package dev.pista.engine.workflow.diagram;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.pista.engine.schema.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Divides a large schema into groups that are small enough to read. Nobody can follow hundreds of crossing lines, and
 * laying them out takes far longer than laying out each group alone. Tables join by their foreign keys first and by the
 * first word of their names next. A table that a great many others reference, such as that of the users, binds none of them.
 */
final class TableGroups {
    /** Ends the title of a group whose tables start with the same word. */
    static final String ANY = "*";

    /** Up to this many tables are one group. */
    private static final int FEW_TABLES = 30;

    private static final int MOST_IN_GROUP = 20;
    private static final int LEAST_IN_GROUP = 4;
    private static final int MOST_REFERRERS = 12;

    /** The title is empty if it is the only group. */
    record Group(String title, List<Name> tables) {}

    private final Diagram diagram;
    /** The tables of one group share one list. */
    private final Map<Name, List<Name>> groups = new TreeMap<>();

    private final Map<Name, Integer> degrees = new HashMap<>();
    private final Map<Name, Set<Name>> referrers = new HashMap<>();

    private TableGroups(Diagram diagram) {
        this.diagram = diagram;
        diagram.tables().forEach(table -> groups.put(table.name(), new ArrayList<>(List.of(table.name()))));
        for (Diagram.Link link : diagram.links()) {
            if (referrers.computeIfAbsent(link.to(), table -> new HashSet<>()).add(link.from())) {
                degrees.merge(link.from(), 1, Integer::sum);
                degrees.merge(link.to(), 1, Integer::sum);
            }
        }
    }

    static List<Group> of(Diagram diagram) {
        return diagram.tables().size() <= FEW_TABLES
                ? List.of(new Group(
                        "",
                        diagram.tables().stream().map(TableBox::name).sorted().toList()))
                : new TableGroups(diagram).divide();
    }

    private List<Group> divide() {
        List<Diagram.Link> links = diagram.links().stream()
                .filter(link ->
                        referrers.getOrDefault(link.to(), Set.of()).size() <= MOST_REFERRERS || sharesWord(link))
                .sorted(Comparator.comparingDouble(this::strength).reversed().thenComparing(Diagram.Link::id))
                .toList();
        links.stream().filter(TableGroups::sharesWord).forEach(link -> join(link.from(), link.to()));
        Name previous = null;
        for (Name table : List.copyOf(groups.keySet())) {
            if (previous != null && firstWord(previous).equals(firstWord(table))) {
                join(previous, table);
            }
            previous = table;
        }
        // Two groups that each stand by themselves stay apart, so that each keeps a name that says what it is.
        links.stream()
                .filter(link ->
                        Math.min(group(link.from()).size(), group(link.to()).size()) < LEAST_IN_GROUP)
                .forEach(link -> join(link.from(), link.to()));

        List<Group> result = new ArrayList<>();
        Map<String, List<Name>> rest = new TreeMap<>();
        groups.forEach((table, group) -> {
            if (!group.get(0).equals(table)) {
                return;
            }
            if (group.size() >= LEAST_IN_GROUP) {
                result.add(new Group(title(group), group.stream().sorted().toList()));
                return;
            }
            List<Name> others = rest.computeIfAbsent(table.schema(), schema -> new ArrayList<>());
            others.addAll(group);
            if (others.size() >= MOST_IN_GROUP) {
                result.add(others(requireNonNull(rest.remove(table.schema()))));
            }
        });
        rest.values().forEach(tables -> result.add(others(tables)));
        return result;
    }

    private Group others(List<Name> tables) {
        return new Group(
                diagram.label(
                        tables.get(0).sibling(tables.size() == 1 ? tables.get(0).name() : "other tables")),
                tables);
    }

    /** A link says more about two tables the fewer other links they have. */
    private double strength(Diagram.Link link) {
        return 1 / Math.sqrt((double) degree(link.from()) * degree(link.to()));
    }

    private void join(Name one, Name other) {
        List<Name> kept = group(one);
        List<Name> added = group(other);
        if (one.schema().equals(other.schema())
                && !kept.contains(other)
                && kept.size() + added.size() <= MOST_IN_GROUP) {
            kept.addAll(added);
            added.forEach(table -> groups.put(table, kept));
        }
    }

    /** The first word that most of the names share, or else the table with the most links. */
    private String title(List<Name> group) {
        Name middle = group.stream()
                .max(Comparator.comparingInt(this::degree).thenComparing(Comparator.reverseOrder()))
                .orElseThrow();
        return diagram.label(group.stream().collect(groupingBy(TableGroups::firstWord, counting())).entrySet().stream()
                .filter(word -> word.getValue() * 2 > group.size())
                .map(word -> middle.sibling(word.getKey() + ANY))
                .findFirst()
                .orElse(middle));
    }

    private static boolean sharesWord(Diagram.Link link) {
        return firstWord(link.from()).equals(firstWord(link.to()));
    }

    /** In the singular, so that {@code orders} goes with {@code order_items}. */
    private static String firstWord(Name table) {
        String name = table.name();
        int end = name.indexOf('_', 1);
        return end > 0 ? name.substring(0, end) : name.endsWith("s") ? name.substring(0, name.length() - 1) : name;
    }

    private int degree(Name table) {
        return degrees.getOrDefault(table, 0);
    }

    private List<Name> group(Name table) {
        return requireNonNull(groups.get(table));
    }
}
