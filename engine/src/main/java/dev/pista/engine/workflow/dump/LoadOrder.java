package dev.pista.engine.workflow.dump;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Graph;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An order in which the statements can be run. A table stays in one piece unless it is part of a ring; then the foreign
 * keys, defaults and other members that close the ring are set apart. A ring through a view's query is opened by a
 * placeholder for the view.
 */
final class LoadOrder {
    /** The members that a ring can be opened at. */
    private static final Set<Kind> DETACHABLE = EnumSet.of(
            Kind.DEFAULT,
            Kind.CONSTRAINT,
            Kind.DOMAIN_CONSTRAINT,
            Kind.INDEX,
            Kind.STATISTICS,
            Kind.TRIGGER,
            Kind.RULE,
            Kind.POLICY);

    /** An entry to be. A sequence's second one sets its owner; a view's first one may be a placeholder. */
    private record Node(Section rank, ObjectId id, boolean second) {}

    private static final Comparator<Node> ORDER =
            Comparator.comparing(Node::rank).thenComparing(Node::id).thenComparing(Node::second);

    private final Contents contents;
    private final Schema schema;
    /** For each object, column and default that is printed, the object whose entry it is normally in. */
    private final Map<ObjectId, SchemaObject> holders = new LinkedHashMap<>();

    private final Set<ObjectId> apart = new HashSet<>();
    private final Set<ObjectId> withPlaceholder = new HashSet<>();

    private LoadOrder(Contents contents) {
        this.contents = contents;
        schema = contents.schema();
        contents.shownObjects().forEach(this::addHolder);
    }

    static List<DumpBlock> entries(Contents contents, boolean explain) {
        LoadOrder order = new LoadOrder(PartitionCopies.withoutOrdinaryFamilies(contents));
        List<Node> nodes = order.sort();
        Printer printer = new Printer(order.contents, order.apart, explain);
        return nodes.stream()
                .map(node -> order.entry(node, printer))
                .filter(entry -> !entry.lines().isEmpty())
                .toList();
    }

    private void addHolder(SchemaObject object) {
        SchemaObject holder = object;
        if (object instanceof TableMember member) {
            holder = schema.get(schema.relationId(member.table()));
        } else if (object instanceof DomainConstraint check) {
            holder = schema.type(check.domain());
        } else if (object instanceof Sequence sequence && Printer.isSerial(sequence, schema)) {
            holder = schema.table(requireNonNull(sequence.owner()).parentName());
        } else if (object instanceof CompositeType type) {
            schema.columnIds(type.id()).forEach(attribute -> holders.put(attribute, type));
        } else if (object instanceof Table table) {
            for (Column column : table.columns()) {
                holders.put(column.id(), table);
                holders.put(column.id().withKind(Kind.DEFAULT), table);
            }
        }
        holders.put(object.id(), requireNonNull(holder));
        SchemaObject original = PartitionCopies.original(object, schema);
        if (original != null && contents.shows(original)) {
            apart.add(original.id());
        }
    }

    private List<Node> sort() {
        Graph<Node> graph = graph();
        if (!graph.tangled().isEmpty()) {
            setApart(graph.tangled());
            graph = graph();
        }
        if (!graph.tangled().isEmpty()) {
            graph.tangled().stream()
                    .map(Node::id)
                    .filter(id -> schema.get(id) instanceof View view && !view.materialized())
                    .forEach(withPlaceholder::add);
            graph = graph();
        }
        // What is still on a ring cannot be loaded in any order, and comes last.
        return Stream.concat(
                        graph.sorted(ORDER).stream(), graph.nodes().stream().sorted(ORDER))
                .distinct()
                .toList();
    }

    private void setApart(Set<Node> tangled) {
        List<ObjectId> closing = holders.keySet().stream()
                .filter(id -> isDetachable(id) && tangled.contains(provider(id)))
                .filter(id -> needs(id).stream()
                        .map(this::provider)
                        .anyMatch(needed -> tangled.contains(needed) && !needed.equals(provider(id))))
                .toList();
        apart.addAll(closing);
    }

    private boolean isDetachable(ObjectId id) {
        boolean generated = id.kind() == Kind.DEFAULT
                && schema.get(id.withKind(Kind.COLUMN)) instanceof Column column
                && column.defaultValue() == null;
        return DETACHABLE.contains(id.kind()) && !generated;
    }

    private Graph<Node> graph() {
        Graph<Node> graph = new Graph<>();
        holders.forEach((id, holder) -> {
            Node first = provider(id);
            Node node = withPlaceholder.contains(first.id()) ? new Node(first.rank(), first.id(), true) : first;
            graph.add(provider(holder.id()), node);
            needs(id).forEach(needed -> graph.add(provider(needed), node));
            if (holder instanceof Sequence sequence && sequence.owner() != null) {
                Node ownedBy = new Node(Section.ADDITIONS.loadRank(), id, true);
                graph.add(node, ownedBy);
                if (holders.containsKey(sequence.owner())) {
                    graph.add(provider(sequence.owner()), ownedBy);
                }
            }
        });
        return graph;
    }

    /** What is printed and must come first. Here a parent's index needs its copies, which it attaches. */
    private List<ObjectId> needs(ObjectId id) {
        SchemaObject object = schema.get(id);
        SchemaObject original = object == null ? null : PartitionCopies.original(object, schema);
        List<ObjectId> needs = new ArrayList<>(contents.dependencies().needs(id));
        if (original != null) {
            needs.removeAll(MemberStatements.annotated((TableMember) original));
        }
        if (object != null && apart.contains(id)) {
            Indexes.copies(object, schema).forEach(copy -> needs.add(copy.id()));
        }
        needs.removeIf(needed -> !holders.containsKey(needed));
        return needs;
    }

    /** The entry after which the object exists. */
    private Node provider(ObjectId id) {
        SchemaObject holder = requireNonNull(holders.get(id));
        return apart.contains(id)
                ? new Node(Section.ADDITIONS.loadRank(), id, false)
                : new Node(Section.of(holder).loadRank(), holder.id(), false);
    }

    private DumpBlock entry(Node node, Printer printer) {
        if (apart.contains(node.id())) {
            return printer.entryApart(node.id());
        }
        SchemaObject object = requireNonNull(schema.get(node.id()));
        if (node.second() && object instanceof Sequence sequence) {
            return Printer.ownedBy(sequence);
        }
        return withPlaceholder.contains(node.id()) && !node.second()
                ? Printer.placeholder((View) object)
                : printer.entry(object);
    }
}
