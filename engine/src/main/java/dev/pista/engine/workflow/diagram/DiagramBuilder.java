package dev.pista.engine.workflow.diagram;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.ScopeFilter;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.workflow.review.Risk;
import dev.pista.engine.workflow.review.TableSummary;
import dev.pista.engine.workflow.sync.Status;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the boxes and links of a {@link Diagram}. */
final class DiagramBuilder {
    /** Beyond this many of one kind and status, a table's parts are counted. */
    private static final int FEW_PARTS = 3;

    private final AlignedSchemas overlay;
    private final Map<Name, Table> tables = new LinkedHashMap<>();
    private final Map<ObjectId, Name> references = new HashMap<>();

    DiagramBuilder(AlignedSchemas overlay) {
        this.overlay = overlay;
        overlay.states().forEach(schema -> {
            ScopeFilter filter = new ScopeFilter(overlay.scope(), schema);
            schema.all(Table.class).stream()
                    .filter(table -> overlay.exists(table.id()) && filter.inScope(table))
                    .forEach(table -> tables.putIfAbsent(table.name(), table));
        });
    }

    Diagram diagram(String title) {
        List<Diagram.Link> links = links();
        Map<Name, List<Table>> families = tables.values().stream().collect(groupingBy(table -> root(table.name())));
        Map<Name, List<TableSummary>> risks = new LinkedHashMap<>();
        overlay.risks()
                .forEach(summary -> risks.computeIfAbsent(root(summary.name()), name -> new ArrayList<>())
                        .add(summary));
        Map<Name, Integer> ranks = new HashMap<>();
        risks.keySet().forEach(name -> ranks.put(name, ranks.size()));
        List<TableBox> boxes = families.entrySet().stream()
                .map(family -> box(family.getKey(), family.getValue(), risks.getOrDefault(family.getKey(), List.of())))
                .sorted(Comparator.comparing((TableBox box) -> !box.isChanged())
                        .thenComparing(box -> box.isChanged() ? ranks.getOrDefault(box.name(), Integer.MAX_VALUE) : 0)
                        .thenComparing(TableBox::name))
                .toList();
        String bareSchema =
                boxes.stream().collect(groupingBy(box -> box.name().schema(), counting())).entrySet().stream()
                        .filter(schema -> schema.getValue() * 2 > boxes.size())
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse("");
        return new Diagram(title, boxes, links, bareSchema);
    }

    /** The keys that the partitions of one table each have make one link. */
    private List<Diagram.Link> links() {
        Map<List<Object>, Diagram.Link> links = new LinkedHashMap<>();
        Set<ObjectId> seen = new HashSet<>();
        overlay.states()
                .flatMap(schema -> schema.all(Constraint.class).stream())
                .filter(constraint -> tables.containsKey(constraint.table()) && seen.add(constraint.id()))
                .forEach(constraint -> link(constraint)
                        .ifPresent(link -> links.putIfAbsent(
                                List.of(link.from(), link.fromColumn(), link.to(), link.status()), link)));
        for (Table table : tables.values()) {
            for (Name parent : table.inherits()) {
                links.put(
                        List.of(table.name(), parent),
                        new Diagram.Link(
                                table.id(),
                                partStatus(table.name(), null),
                                table.name(),
                                "",
                                parent,
                                "",
                                Diagram.Link.Form.INHERITANCE,
                                false));
            }
        }
        return links.values().stream()
                .filter(link -> tables.containsKey(link.to()))
                .toList();
    }

    private Optional<Diagram.Link> link(Constraint constraint) {
        if (!(constraint.body() instanceof Constraint.ForeignKey key) || !isDrawn(constraint)) {
            return Optional.empty();
        }
        Table table = requireNonNull(tables.get(constraint.table()));
        Name from = root(table.name());
        key.columns()
                .forEach(column ->
                        references.putIfAbsent(ObjectId.member(Kind.COLUMN, from, column), root(key.target())));
        boolean unique =
                overlay.after().keys(table.name()).anyMatch(own -> key.columns().containsAll(own.columns()));
        return Optional.of(new Diagram.Link(
                constraint.id(),
                partStatus(table.name(), constraint.id()),
                from,
                key.columns().get(0),
                root(key.target()),
                key.targetColumns().stream().findFirst().orElse(""),
                unique ? Diagram.Link.Form.ONE_TO_ONE : Diagram.Link.Form.MANY_TO_ONE,
                key.columns().stream()
                        .anyMatch(column ->
                                table.column(column).filter(Column::notNull).isEmpty())));
    }

    private TableBox box(Name name, List<Table> family, List<TableSummary> risks) {
        Table table = requireNonNull(tables.get(name));
        Status own = overlay.status(table.id());
        List<TableBox.Line> lines = new ArrayList<>(columns(table));
        if (own != Status.ADDED && own != Status.REMOVED) {
            lines.addAll(parts(table, family));
        }
        List<String> notes = new ArrayList<>();
        formerName(table.id())
                .ifPresent(old -> notes.add(
                        "was " + (old.schema().equals(name.schema()) ? "" : old.schema() + ".") + old.name()));
        table.inherits().forEach(parent -> notes.add("inherits " + parent.name()));
        if (table.isPartitioned()) {
            notes.add(Words.count(family.size() - 1, "partition"));
        } else if (table.foreign() != null) {
            notes.add("foreign table");
        }
        boolean changes = lines.stream().anyMatch(line -> line.status() != Status.IDENTICAL)
                || risks.stream().anyMatch(summary -> summary.status() != Status.IDENTICAL);
        return new TableBox(
                name, own == Status.IDENTICAL && changes ? Status.CHANGED : own, alerts(risks), lines, notes);
    }

    private static List<TableBox.Alert> alerts(List<TableSummary> family) {
        List<TableBox.Alert> alerts = new ArrayList<>();
        family.stream()
                .max(Comparator.comparing(TableSummary::risk))
                .filter(worst -> worst.risk().level().compareTo(Risk.Level.UNKNOWN) >= 0)
                .ifPresent(worst -> alerts.add(
                        new TableBox.Alert(worst.riskLabel(), worst.risk().level() == Risk.Level.HIGH)));
        List<TableSummary> losing =
                family.stream().filter(summary -> !summary.losses().isEmpty()).toList();
        if (losing.stream().anyMatch(summary -> Risk.Extent.of(summary.size()) != Risk.Extent.EMPTY)) {
            alerts.add(new TableBox.Alert("loses data", true));
        }
        alerts.sort(Comparator.comparing(alert -> !alert.severe()));
        return alerts;
    }

    private Collection<TableBox.Line> columns(Table table) {
        List<String> key = overlay.states()
                .flatMap(schema -> schema.keys(table.name()))
                .filter(Constraint.Key::primary)
                .map(Constraint.Key::columns)
                .findFirst()
                .orElse(List.of());
        Map<ObjectId, TableBox.Line> lines = new LinkedHashMap<>();
        overlay.states()
                .map(schema -> schema.table(table.name()))
                .filter(Objects::nonNull)
                .flatMap(state -> state.columns().stream())
                .filter(this::isDrawn)
                .forEach(column -> lines.computeIfAbsent(
                        column.id(),
                        id -> new TableBox.Line(
                                id,
                                column.name(),
                                detail(column),
                                partStatus(table.name(), id),
                                key.contains(column.name()),
                                references.get(id))));
        return lines.values();
    }

    /** Its type, and what changes about it. */
    private String detail(Column column) {
        String type = shortName(column.type());
        if (!(overlay.before().get(column.id()) instanceof Column old)) {
            return type;
        } else if (overlay.status(column.id()) != Status.CHANGED) {
            return shortName(old.type());
        }
        String oldType = shortName(old.type());
        StringJoiner detail = new StringJoiner(", ").add(oldType.equals(type) ? type : oldType + " → " + type);
        formerName(column.id()).ifPresent(former -> detail.add("was " + former.name()));
        if (old.notNull() != column.notNull()) {
            detail.add(column.notNull() ? "now NOT NULL" : "now nullable");
        }
        return detail.toString();
    }

    /** The indexes, constraints, triggers and partitions that change. */
    private List<TableBox.Line> parts(Table table, List<Table> family) {
        Stream<ObjectId> members = overlay.states()
                .flatMap(schema -> schema.members(table.name()).stream())
                .map(SchemaObject::id);
        Map<List<Object>, List<TableBox.Line>> alike = new LinkedHashMap<>();
        Stream.concat(members, family.stream().map(Table::id).filter(id -> !id.equals(table.id())))
                .distinct()
                .forEach(id -> {
                    Status status = overlay.status(id) == Status.IDENTICAL && hasChangedMember(id)
                            ? Status.CHANGED
                            : overlay.status(id);
                    String noun =
                            id.kind() == Kind.TABLE ? "partition" : id.kind().label();
                    if (status != Status.IDENTICAL) {
                        alike.computeIfAbsent(List.of(noun, status), key -> new ArrayList<>())
                                .add(new TableBox.Line(id, id.name(), noun, status, false, null));
                    }
                });
        return alike.values().stream()
                .flatMap(lines -> lines.size() > FEW_PARTS ? Stream.of(counted(lines)) : lines.stream())
                .toList();
    }

    private static TableBox.Line counted(List<TableBox.Line> lines) {
        TableBox.Line first = lines.get(0);
        String noun = first.id().kind() == Kind.STATISTICS ? "statistics object" : first.detail();
        return new TableBox.Line(
                first.id(),
                Words.count(lines.size(), noun).replace("policys", "policies"),
                "",
                first.status(),
                false,
                null);
    }

    private boolean hasChangedMember(ObjectId id) {
        return id.kind() == Kind.TABLE
                && overlay.states()
                        .flatMap(schema -> schema.members(id.qualifiedName()).stream())
                        .anyMatch(member -> overlay.changed().contains(member.id()));
    }

    /** The parts of a table that comes or goes share its fate. */
    private Status partStatus(Name table, @Nullable ObjectId part) {
        Status whole = overlay.status(ObjectId.of(Kind.TABLE, table));
        return whole == Status.ADDED || whole == Status.REMOVED
                ? whole
                : part == null ? Status.IDENTICAL : overlay.status(part);
    }

    private boolean isDrawn(TableMember member) {
        return overlay.exists(member.id()) || partStatus(member.table(), null) == Status.ADDED;
    }

    private Optional<ObjectId> formerName(ObjectId id) {
        return Optional.ofNullable(overlay.formerNames().get(id));
    }

    /** PostgreSQL's own short names, which keep the boxes narrow. */
    private static String shortName(TypeRef type) {
        if (!type.name().schema().isEmpty()) {
            return type.withName(Name.bare(type.name().name())).sql();
        }
        String sql = type.sql().replace("character varying", "varchar").replace(" without time zone", "");
        return sql.contains(" with time zone") ? sql.replaceFirst("^(\\w+)(.*) with time zone", "$1tz$2") : sql;
    }

    private Name root(Name name) {
        Table table = tables.get(name);
        return table != null
                        && table.partition() != null
                        && tables.containsKey(table.partition().parent())
                ? root(table.partition().parent())
                : name;
    }
}
