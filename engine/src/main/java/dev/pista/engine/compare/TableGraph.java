package dev.pista.engine.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.model.Column;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables that differ and their neighbours by foreign key, with both sides merged into one picture.
 *
 * @param omitted how many more tables would belong in it
 */
public record TableGraph(List<Box> boxes, List<Link> links, int omitted) {
    /** Nobody reads a larger picture, and its layout takes seconds. */
    public static final int MOST_TABLES = 150;

    /** A table with more columns shows only those that differ or belong to a key. */
    private static final int FEW_COLUMNS = 10;

    private static final int MOST_LINES = 24;

    /**
     * A table.
     *
     * @param lines its columns, and then its other parts that differ
     * @param more how many columns and parts are left out
     */
    public record Box(ObjectId id, Status status, List<Line> lines, int more) {}

    /** A column with its type, or another part with its kind. */
    public record Line(ObjectId id, Status status, String detail, boolean primaryKey) {}

    /** A foreign key, with the first of its columns at each end. */
    public record Link(ObjectId id, Status status, ObjectId from, ObjectId to) {}

    /** Draws those of the objects that are tables and differ. */
    public static TableGraph of(Listing listing, List<ComparedObject> objects, boolean withNeighbours) {
        Deltas deltas = listing.comparison().deltas;
        Map<Name, ComparedObject> changed = new LinkedHashMap<>();
        objects.stream()
                .filter(object ->
                        object.id().kind() == Kind.TABLE && !object.deltas().isEmpty())
                .forEach(object -> changed.put(object.id().qualifiedName(), object));
        List<Link> links = links(listing, changed.keySet());
        Set<Name> wanted = new LinkedHashSet<>(changed.keySet());
        if (withNeighbours) {
            links.stream()
                    .flatMap(link ->
                            Stream.of(link.to().parentName(), link.from().parentName()))
                    .filter(name -> table(deltas, name) != null)
                    .forEach(wanted::add);
        }
        Set<Name> drawn = wanted.stream().limit(MOST_TABLES).collect(toCollection(LinkedHashSet::new));
        List<Link> inside = links.stream()
                .filter(link -> drawn.contains(link.from().parentName())
                        && drawn.contains(link.to().parentName()))
                .toList();
        Set<ObjectId> linked = inside.stream()
                .flatMap(link -> Stream.of(link.from(), link.to()))
                .collect(toSet());
        List<Box> boxes = drawn.stream()
                .map(name -> box(listing, name, changed.get(name), linked))
                .toList();
        return new TableGraph(boxes, inside, wanted.size() - drawn.size());
    }

    private static List<Link> links(Listing listing, Set<Name> changed) {
        Deltas deltas = listing.comparison().deltas;
        Set<Link> links = new LinkedHashSet<>();
        for (State side : List.of(deltas.source, deltas.target)) {
            for (Constraint constraint : side.schema().all(Constraint.class)) {
                if (constraint.body() instanceof Constraint.ForeignKey key
                        && (changed.contains(constraint.table()) || changed.contains(key.target()))) {
                    links.add(new Link(
                            constraint.id(),
                            listing.status(constraint.id()),
                            ObjectId.member(
                                    Kind.COLUMN,
                                    constraint.table(),
                                    key.columns().get(0)),
                            ObjectId.member(
                                    Kind.COLUMN,
                                    key.target(),
                                    key.targetColumns().stream().findFirst().orElse(""))));
                }
            }
        }
        return List.copyOf(links);
    }

    private static Box box(Listing listing, Name name, @Nullable ComparedObject differences, Set<ObjectId> linked) {
        Deltas deltas = listing.comparison().deltas;
        List<Line> all = columns(listing, name);
        int columns = all.size();
        if (differences != null) {
            differences.deltas().stream()
                    .filter(delta -> delta.id().kind() != Kind.COLUMN)
                    .filter(delta -> !delta.id().equals(differences.id()) || delta.status() == Status.CHANGED)
                    .forEach(delta -> all.add(new Line(
                            delta.id(),
                            delta.status(),
                            delta.id().equals(differences.id()) ? delta.summary() : delta.noun(),
                            false)));
        }
        boolean whole = differences != null && columns <= FEW_COLUMNS;
        List<Line> lines = all.stream()
                .filter(line -> whole
                        || line.primaryKey()
                        || linked.contains(line.id())
                        || (differences != null && line.status() != Status.IDENTICAL))
                .limit(MOST_LINES)
                .toList();
        ObjectId id = requireNonNull(table(deltas, name)).id();
        return new Box(
                id, differences == null ? Status.IDENTICAL : differences.status(), lines, all.size() - lines.size());
    }

    private static List<Line> columns(Listing listing, Name name) {
        Deltas deltas = listing.comparison().deltas;
        Set<String> key = Stream.of(deltas.source, deltas.target)
                .flatMap(side -> side.schema().members(name, Constraint.class).stream())
                .map(Constraint::body)
                .flatMap(body -> body instanceof Constraint.Key found && found.primary()
                        ? Stream.of(Set.copyOf(found.columns()))
                        : Stream.empty())
                .findFirst()
                .orElse(Set.of());
        Map<ObjectId, Line> lines = new LinkedHashMap<>();
        for (State side : List.of(deltas.source, deltas.target)) {
            Table table = side.schema().table(name);
            for (Column column : table == null ? List.<Column>of() : table.columns()) {
                String type = column.type().sql();
                if (deltas.target.schema().get(column.id()) instanceof Column old
                        && !old.type().equals(column.type())) {
                    type = old.type().sql() + " → " + type;
                }
                lines.putIfAbsent(
                        column.id(),
                        new Line(column.id(), listing.status(column.id()), type, key.contains(column.name())));
            }
        }
        return new ArrayList<>(lines.values());
    }

    private static @Nullable Table table(Deltas deltas, Name name) {
        Table table = deltas.source.schema().table(name);
        return table != null ? table : deltas.target.schema().table(name);
    }
}
