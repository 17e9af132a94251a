package dev.pista.engine.workflow.compare;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.workflow.compare.TableGraph.Box;
import dev.pista.engine.workflow.compare.TableGraph.Line;
import dev.pista.engine.workflow.compare.TableGraph.Link;
import dev.pista.engine.workflow.sync.Status;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Chooses what a {@link TableGraph} shows. */
final class TableGraphBuilder {
    /** A table with more columns shows only those that differ or belong to a key. */
    private static final int FEW_COLUMNS = 10;

    private static final int FEW_PARTITIONS = 3;

    /** Half a schema may reference its table of users. Beyond this many, such neighbours are only counted. */
    private static final int FEW_REFERRERS = 6;

    private static final int MOST_LINES = 24;

    private final Listing listing;
    private final List<Schema> sides;

    /** For each table that is no partition, those of it and its partitions that differ. */
    private final Map<Name, List<ComparedObject>> families = new LinkedHashMap<>();

    TableGraphBuilder(Listing listing, List<ComparedObject> objects) {
        this.listing = listing;
        sides = List.of(
                listing.comparison().deltas.source.schema(),
                listing.comparison().deltas.target.schema());
        objects.stream()
                .filter(object ->
                        object.id().kind() == Kind.TABLE && !object.deltas().isEmpty())
                .forEach(
                        object -> families.computeIfAbsent(root(object.id().qualifiedName()), root -> new ArrayList<>())
                                .add(object));
    }

    TableGraph graph(boolean withNeighbours) {
        Collection<Link> links = links();
        Set<Name> wanted = new LinkedHashSet<>(families.keySet());
        Map<Name, Set<Name>> referrers = new LinkedHashMap<>();
        for (Link link : withNeighbours ? links : List.<Link>of()) {
            Name from = link.from().parentName();
            Name to = link.to().parentName();
            if (!families.containsKey(from)) {
                referrers.computeIfAbsent(to, table -> new LinkedHashSet<>()).add(from);
            } else if (table(to).isPresent()) {
                wanted.add(to);
            }
        }
        referrers.values().stream()
                .filter(tables -> tables.size() <= FEW_REFERRERS)
                .forEach(wanted::addAll);
        Set<Name> drawn = wanted.stream().limit(TableGraph.MOST_TABLES).collect(toCollection(LinkedHashSet::new));
        List<Link> inside = links.stream()
                .filter(link -> ends(link).map(ObjectId::parentName).allMatch(drawn::contains))
                .toList();
        Set<ObjectId> linked = inside.stream().flatMap(TableGraphBuilder::ends).collect(toSet());
        referrers.values().forEach(tables -> tables.removeAll(drawn));
        List<Box> boxes = drawn.stream()
                .map(name ->
                        box(name, linked, referrers.getOrDefault(name, Set.of()).size()))
                .toList();
        return new TableGraph(boxes, inside, wanted.size() - drawn.size());
    }

    /** The keys that the partitions of one table each have make one link. */
    private Collection<Link> links() {
        Map<List<Object>, Link> links = new LinkedHashMap<>();
        for (Schema side : sides) {
            for (Constraint constraint : side.all(Constraint.class)) {
                if (constraint.body() instanceof Constraint.ForeignKey key) {
                    ObjectId from = ObjectId.member(
                            Kind.COLUMN, root(constraint.table()), key.columns().get(0));
                    ObjectId to = ObjectId.member(
                            Kind.COLUMN,
                            root(key.target()),
                            key.targetColumns().stream().findFirst().orElse(""));
                    if (families.containsKey(from.parentName()) || families.containsKey(to.parentName())) {
                        Status status = listing.status(constraint.id());
                        links.putIfAbsent(List.of(from, to, status), new Link(constraint.id(), status, from, to));
                    }
                }
            }
        }
        return links.values();
    }

    private Box box(Name name, Set<ObjectId> linked, int otherReferrers) {
        ObjectId id = ObjectId.of(Kind.TABLE, name);
        List<ComparedObject> family = families.getOrDefault(name, List.of());
        Optional<ComparedObject> own =
                family.stream().filter(object -> object.id().equals(id)).findFirst();
        List<Line> all = columns(name);
        boolean whole = own.isPresent() && all.size() <= FEW_COLUMNS;
        own.ifPresent(table -> all.addAll(otherParts(table)));
        all.addAll(partitions(
                family.stream().filter(object -> !object.id().equals(id)).toList()));
        List<Line> lines = all.stream()
                .filter(line -> whole
                        || line.primaryKey()
                        || linked.contains(line.id())
                        || (!family.isEmpty() && line.status() != Status.IDENTICAL))
                .limit(MOST_LINES)
                .toList();
        Status status = own.map(ComparedObject::status).orElse(family.isEmpty() ? Status.IDENTICAL : Status.CHANGED);
        return new Box(id, status, lines, all.size() - lines.size(), otherReferrers);
    }

    private List<Line> columns(Name name) {
        List<String> key = sides.stream()
                .flatMap(side -> side.keys(name))
                .filter(Constraint.Key::primary)
                .map(Constraint.Key::columns)
                .findFirst()
                .orElse(List.of());
        Map<ObjectId, Line> lines = new LinkedHashMap<>();
        sides.stream()
                .map(side -> side.table(name))
                .filter(Objects::nonNull)
                .flatMap(table -> table.columns().stream())
                .forEach(column -> {
                    String type = shortName(column.type());
                    if (sides.get(1).get(column.id()) instanceof Column old
                            && !old.type().equals(column.type())) {
                        type = shortName(old.type()) + " → " + type;
                    }
                    lines.putIfAbsent(
                            column.id(),
                            new Line(
                                    column.id(),
                                    column.name(),
                                    type,
                                    listing.status(column.id()),
                                    key.contains(column.name())));
                });
        return new ArrayList<>(lines.values());
    }

    private static List<Line> otherParts(ComparedObject table) {
        return table.deltas().stream()
                .filter(delta -> delta.id().kind() != Kind.COLUMN && table.status() == Status.CHANGED)
                .map(delta -> delta.id().equals(table.id())
                        ? new Line(delta.id(), delta.summary(), "", delta.status(), false)
                        : new Line(delta.id(), delta.id().name(), delta.noun(), delta.status(), false))
                .toList();
    }

    private static List<Line> partitions(List<ComparedObject> partitions) {
        List<Line> lines = new ArrayList<>();
        for (Status status : Status.values()) {
            List<ObjectId> alike = partitions.stream()
                    .filter(partition -> partition.status() == status)
                    .map(ComparedObject::id)
                    .toList();
            if (alike.size() > FEW_PARTITIONS) {
                lines.add(new Line(alike.get(0), Words.count(alike.size(), "partition"), "", status, false));
            } else {
                alike.forEach(id -> lines.add(new Line(id, id.name(), "partition", status, false)));
            }
        }
        return lines;
    }

    /** PostgreSQL's own short names, which keep the boxes narrow. */
    private static String shortName(TypeRef type) {
        if (!type.name().schema().isEmpty()) {
            return type.withName(Name.bare(type.name().name())).sql();
        }
        return type.sql()
                .replace("character varying", "varchar")
                .replace(" without time zone", "")
                .replaceFirst("^(\\w+)(.*) with time zone", "$1tz$2");
    }

    private Name root(Name name) {
        return table(name)
                .map(Table::partition)
                .map(Table.Partition::parent)
                .filter(parent -> table(parent).isPresent())
                .map(this::root)
                .orElse(name);
    }

    private Optional<Table> table(Name name) {
        return sides.stream()
                .map(side -> side.table(name))
                .filter(Objects::nonNull)
                .findFirst();
    }

    private static Stream<ObjectId> ends(Link link) {
        return Stream.of(link.to(), link.from());
    }
}
