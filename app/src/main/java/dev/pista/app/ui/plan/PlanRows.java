package dev.pista.app.ui.plan;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.review.Findings;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.review.LeftOut;
import dev.pista.engine.workflow.review.PlanReview;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the rows of one plan, to be counted, filtered and grouped. */
public final class PlanRows {
    private final Planned planned;
    private final Findings findings;
    private final List<Entry> items = new ArrayList<>();
    private final Map<Chip, Integer> counts = new EnumMap<>(Chip.class);

    private static final class Entry {
        final PlanRow.OfItem row;
        final Set<Chip> chips = EnumSet.noneOf(Chip.class);

        /** In lower case. It is made at the first search. */
        @Nullable
        String text;

        Entry(PlanRow.OfItem row) {
            this.row = row;
        }
    }

    PlanRows(Planned planned, Findings findings) {
        this.planned = planned;
        this.findings = findings;
        PlanReview review = planned.review();
        Plan plan = review.plan();
        Set<Integer> refused = planned.refusal() == null
                ? Set.of()
                : Set.copyOf(planned.refusal().steps());
        for (Item item : review.items()) {
            Entry entry = new Entry(new PlanRow.OfItem(
                    review,
                    item,
                    findings.on(item.steps()),
                    item.steps().stream().filter(refused::contains).toList()));
            for (int step : item.steps()) {
                for (Chip chip : Chip.of(plan.steps().get(step), review.risk(step), findings.on(List.of(step)))) {
                    entry.chips.add(chip);
                    counts.merge(chip, 1, Integer::sum);
                }
            }
            items.add(entry);
        }
        counts.put(Chip.RENAMES, planned.reviewed().renames().size());
        counts.put(Chip.SKIPPED, plan.skipped().size());
        counts.put(Chip.LEFT_OUT, review.leftOut().size());
        counts.put(Chip.WARNINGS, plan.warnings().size());
        counts.values().removeIf(count -> count == 0);
    }

    public Planned planned() {
        return planned;
    }

    public Findings findings() {
        return findings;
    }

    /** Of the chips that count anything, in their order. */
    public Map<Chip, Integer> counts() {
        return Collections.unmodifiableMap(counts);
    }

    /** The items that pass the filter, in the plan's order. */
    public List<PlanRow.OfItem> items(Filter filter) {
        List<String> words = words(filter);
        Predicate<Item> onTable = onTable(filter.table());
        return items.stream()
                .filter(entry -> filter.chips().isEmpty() || !Collections.disjoint(entry.chips, filter.chips()))
                .filter(entry -> onTable.test(entry.row.item()) && (words.isEmpty() || holdsAll(text(entry), words)))
                .map(entry -> entry.row)
                .toList();
    }

    /** What needs a decision comes first, then the items, then what the plan leaves alone. */
    public List<PlanRow> rows(Filter filter, Grouping grouping) {
        Plan plan = planned.shown();
        List<PlanRow> rows = new ArrayList<>(others(
                filter, Chip.RENAMES, planned.reviewed().renames().stream().map(PlanRow.OfRename::new)));
        addGroups(items(filter), grouping, rows);
        List<LeftOut> leftOut = planned.review().leftOut();
        addSection(
                rows,
                new PlanRow.LeftOutHeading(leftOut.size()),
                others(filter, Chip.LEFT_OUT, leftOut.stream().map(PlanRow.OfLeftOut::new)));
        addSection(
                rows,
                new PlanRow.DropsHeading(plan.skipped().size()),
                others(filter, Chip.SKIPPED, plan.skipped().stream().map(PlanRow.OfDrop::new)));
        addSection(
                rows,
                new PlanRow.Heading(Words.count(plan.warnings().size(), "warning")),
                others(filter, Chip.WARNINGS, plan.warnings().stream().map(PlanRow.OfWarning::new)));
        Stream<String> notes = Stream.concat(
                plan.invalidIndexes().stream().map(index -> "Index " + index + " is invalid"),
                plan.ignored().stream().map(name -> name + " is ignored by a directive"));
        addSection(rows, new PlanRow.Heading("Notes"), others(filter, null, notes.map(PlanRow.Remark::new)));
        if (!planned.spent().isEmpty()) {
            rows.addAll(others(filter, null, Stream.of(new PlanRow.OfSpent(planned.spent()))));
        }
        return rows;
    }

    private static void addSection(List<PlanRow> rows, PlanRow heading, List<PlanRow> section) {
        if (!section.isEmpty()) {
            rows.add(heading);
            rows.addAll(section);
        }
    }

    private static List<PlanRow> others(Filter filter, @Nullable Chip chip, Stream<PlanRow> rows) {
        boolean wanted = filter.table() == null
                && (filter.chips().isEmpty() || (chip != null && filter.chips().contains(chip)));
        List<String> words = words(filter);
        return wanted
                ? rows.filter(row -> words.isEmpty() || holdsAll(searchable(row), words))
                        .toList()
                : List.of();
    }

    private void addGroups(List<PlanRow.OfItem> shown, Grouping grouping, List<PlanRow> rows) {
        if (grouping == Grouping.ORDER) {
            rows.addAll(shown);
            return;
        }
        Map<String, List<PlanRow.OfItem>> groups = grouping == Grouping.FILE ? new TreeMap<>() : new LinkedHashMap<>();
        List<PlanRow.OfItem> ordered = new ArrayList<>(shown);
        if (grouping == Grouping.RISK) {
            ordered.sort(Comparator.comparing((PlanRow.OfItem row) -> row.item().risk())
                    .reversed());
        } else if (grouping == Grouping.TABLE) {
            planned.review().tables().forEach(table -> groups.put(table.name().sql(), new ArrayList<>()));
        }
        ordered.forEach(row -> groups.computeIfAbsent(heading(row.item(), grouping), key -> new ArrayList<>())
                .add(row));
        groups.forEach((heading, own) -> {
            if (!own.isEmpty()) {
                int steps =
                        own.stream().mapToInt(row -> row.item().steps().size()).sum();
                rows.add(new PlanRow.Heading(heading + " · " + Words.count(steps, "step")));
                rows.addAll(own);
            }
        });
    }

    private static String heading(Item item, Grouping grouping) {
        if (grouping == Grouping.RISK) {
            String level = item.risk().level().label();
            return Character.toUpperCase(level.charAt(0)) + level.substring(1);
        } else if (grouping == Grouping.TABLE) {
            return new Filter.Subject(item.table()).label();
        }
        return item.position() == null ? "Not in the files" : item.position().file();
    }

    /** A table's steps are those that change it, and those that lock it for another's sake. */
    private Predicate<Item> onTable(Filter.@Nullable Subject subject) {
        if (subject == null || subject.name() == null) {
            return item -> subject == null || item.table() == null;
        }
        Set<Integer> steps = planned.review().tables().stream()
                .filter(table -> table.name().equals(subject.name()))
                .flatMap(table -> table.steps().stream())
                .collect(toSet());
        return item -> item.steps().stream().anyMatch(steps::contains);
    }

    private static String text(Entry entry) {
        if (entry.text == null) {
            entry.text = searchable(entry.row);
        }
        return entry.text;
    }

    private static String searchable(PlanRow row) {
        Position position = row.position();
        return String.join("\n", row.title(), row.sql().orElse(""), position == null ? "" : position.file())
                .toLowerCase(Locale.ROOT);
    }

    private static List<String> words(Filter filter) {
        return Stream.of(filter.search().toLowerCase(Locale.ROOT).split("\\s+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static boolean holdsAll(String text, List<String> words) {
        return words.stream().allMatch(text::contains);
    }
}
