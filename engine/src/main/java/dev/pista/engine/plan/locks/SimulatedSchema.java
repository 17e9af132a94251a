package dev.pista.engine.plan.locks;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The schema as it stands at one point of a plan. It starts as the snapshot, and each step changes it in place.
 *
 * <p>It is no immutable {@code Schema}, since a copy for each step would make a long plan quadratic, and since a lock
 * belongs to a relation whatever that is called by then. It holds only what locks, scans and rewrites turn on, so it
 * cannot serve a reverse plan either, which needs whole definitions and needs them only after the last step.
 */
final class SimulatedSchema {
    final ServerFacts server;
    final KnownTypes types;
    final KnownRoutines routines = new KnownRoutines();
    final int majorVersion;
    /** Whether an earlier step has installed or updated an extension, whose members cannot be looked up. */
    boolean extensionPending;

    private final Map<Name, SimulatedRelation> relations = new HashMap<>();
    private final Map<Name, KnownIndex> indexes = new HashMap<>();
    private final Set<Name> newSequences = new HashSet<>();

    SimulatedSchema(Snapshot snapshot, ServerFacts server) {
        this.server = server;
        types = new KnownTypes(server);
        majorVersion = snapshot.majorVersion();
        Schema schema = snapshot.schema();
        schema.all(UserType.class).forEach(types::add);
        schema.all(DomainConstraint.class).forEach(check -> types.named(check.domain()).checks++);
        schema.all(Routine.class).forEach(routines::load);
        schema.all(Table.class)
                .forEach(table -> add(table, true, snapshot.sizes().get(table.name())));
        schema.all(Table.class).forEach(this::joinParents);
        schema.all(View.class).forEach(view -> add(view, true, snapshot.sizes().get(view.name())));
        loadViewReads(schema);
        loadIndexesAndConstraints(schema.objects());
    }

    /** The relation that an action names. One that is neither here nor on the server is taken for a plain table. */
    SimulatedRelation relation(Name name) {
        SimulatedRelation found = find(name);
        return found != null ? found : register(new SimulatedRelation(name, SimulatedRelation.Form.TABLE, true, null));
    }

    @Nullable
    SimulatedRelation find(Name name) {
        SimulatedRelation known = relations.get(name);
        return known != null
                ? known
                : server.outsider(name).map(found -> adopt(name, found)).orElse(null);
    }

    /** Like {@link #find}, without asking the server. */
    @Nullable
    SimulatedRelation known(Name name) {
        return relations.get(name);
    }

    @Nullable
    KnownIndex index(Name name) {
        return indexes.get(name);
    }

    SimulatedRelation add(Table table, boolean existed, @Nullable TableSize size) {
        SimulatedRelation.Form form = table.foreign() != null
                ? SimulatedRelation.Form.FOREIGN
                : table.isPartitioned() ? SimulatedRelation.Form.PARTITIONED : SimulatedRelation.Form.TABLE;
        SimulatedRelation relation = register(new SimulatedRelation(table.name(), form, existed, size));
        table.columns().forEach(column -> addColumn(relation, column, column.local()));
        if (table.partitionKey() != null) {
            relation.partitionKey = table.partitionKey().keys().stream()
                    .map(IndexKey::expression)
                    .toList();
        }
        return relation;
    }

    void joinParents(Table table) {
        table.parents().forEach(parent -> relation(table.name()).join(relation(parent), table.partition()));
    }

    SimulatedRelation add(View view, boolean existed, @Nullable TableSize size) {
        SimulatedRelation.Form form =
                view.materialized() ? SimulatedRelation.Form.MATERIALIZED_VIEW : SimulatedRelation.Form.VIEW;
        SimulatedRelation relation = register(new SimulatedRelation(view.name(), form, existed, size));
        view.columns()
                .forEach(column -> relation.columns.put(
                        column.name(), new KnownColumn(relation, types.use(column.type()), false)));
        return relation;
    }

    void addColumn(SimulatedRelation relation, Column column, boolean local) {
        boolean virtual = column.value() instanceof ColumnValue.Generated generated && !generated.stored();
        KnownColumn known = new KnownColumn(relation, types.use(column.type()), virtual);
        known.collation = column.collation();
        known.notNull = column.notNull();
        known.local = local;
        relation.columns.put(column.name(), known);
    }

    KnownIndex addIndex(Index index) {
        KnownIndex known = new KnownIndex(relation(index.table()), index);
        known.table.indexes.add(known);
        indexes.put(known.qualifiedName(), known);
        return known;
    }

    void remove(KnownIndex index) {
        List.copyOf(index.copies).forEach(this::remove);
        index.attachTo(null);
        index.table.indexes.remove(index);
        indexes.remove(index.qualifiedName());
    }

    void remove(SimulatedRelation relation) {
        List.copyOf(relation.indexes).forEach(this::remove);
        List.copyOf(relation.foreignKeys.values()).forEach(KnownForeignKey::forget);
        List.copyOf(relation.parents).forEach(relation::leave);
        relation.columns.values().forEach(KnownColumn::forget);
        relations.remove(relation.name);
    }

    /** Frees the names of a table that another replaces. It keeps its partitions, for which its lock still speaks. */
    void retire(SimulatedRelation relation) {
        relation.indexes.forEach(index -> indexes.remove(index.qualifiedName()));
        relation.columns.values().forEach(KnownColumn::forget);
        relations.remove(relation.name);
    }

    void rename(KnownIndex index, String name) {
        indexes.remove(index.qualifiedName());
        index.name = name;
        indexes.put(index.qualifiedName(), index);
    }

    /** Its indexes and its row type go with it. */
    void rename(SimulatedRelation relation, Name name) {
        relations.remove(relation.name);
        relation.indexes.forEach(index -> indexes.remove(index.qualifiedName()));
        types.rename(relation.name, name);
        relation.name = name;
        register(relation);
        relation.indexes.forEach(index -> indexes.put(index.qualifiedName(), index));
    }

    void renameSchema(String from, String to) {
        List.copyOf(relations.values()).stream()
                .filter(relation -> relation.name.schema().equals(from))
                .forEach(relation -> rename(relation, new Name(to, relation.name.name())));
        types.names().stream()
                .filter(name -> name.schema().equals(from))
                .forEach(name -> types.rename(name, new Name(to, name.name())));
        routines.renameSchema(from, to);
    }

    void addSequence(Name name) {
        newSequences.add(name);
    }

    boolean sequenceExisted(Name name) {
        return !newSequences.contains(name);
    }

    private SimulatedRelation register(SimulatedRelation relation) {
        relations.put(relation.name, relation);
        return relation;
    }

    private SimulatedRelation adopt(Name name, ServerFacts.Outsider outsider) {
        // The partitions of a partitioned table are unknown, so it stands for their rows itself.
        SimulatedRelation.Form form = switch (outsider.relkind()) {
            case 'f' -> SimulatedRelation.Form.FOREIGN;
            case 'm' -> SimulatedRelation.Form.MATERIALIZED_VIEW;
            case 'v' -> SimulatedRelation.Form.VIEW;
            default -> SimulatedRelation.Form.TABLE;
        };
        SimulatedRelation relation = register(new SimulatedRelation(name, form, true, outsider.size()));
        relation.reads = () -> outsider.reads().stream()
                .map(read -> new QueryReads.Read(relation(read), false))
                .toList();
        return relation;
    }

    /** A view's query is read only if a step needs it, and then by the names that held when it was printed. */
    private void loadViewReads(Schema schema) {
        Map<Name, SimulatedRelation> original = new HashMap<>(relations);
        Function<Name, @Nullable SimulatedRelation> lookUp =
                name -> original.containsKey(name) ? original.get(name) : find(name);
        for (View view : schema.all(View.class)) {
            List<String> path = List.of(view.name().schema(), "public");
            relation(view.name()).reads = () -> QueryReads.direct(view.query(), path, lookUp, routines);
        }
    }

    void loadIndexesAndConstraints(Collection<? extends SchemaObject> objects) {
        Map<KnownIndex, Name> parents = new LinkedHashMap<>();
        for (SchemaObject object : objects) {
            Index index = Indexes.of(object);
            if (index != null) {
                KnownIndex known = addIndex(index);
                if (object instanceof Constraint constraint) {
                    known.back(constraint);
                }
                if (index.parent() != null) {
                    parents.put(known, index.parent());
                }
            } else if (object instanceof Constraint constraint) {
                addCheckOrForeignKey(constraint);
            }
        }
        parents.forEach((copy, parent) -> copy.attachTo(indexes.get(parent)));
    }

    void addCheckOrForeignKey(Constraint constraint) {
        SimulatedRelation table = relation(constraint.table());
        if (constraint.body() instanceof Constraint.Check check) {
            boolean valid = constraint.valid() && constraint.enforced();
            table.checks.put(constraint.name(), new KnownCheck(check.expression(), valid, check.noInherit()));
        } else if (constraint.body() instanceof Constraint.ForeignKey key) {
            new KnownForeignKey(table, relation(key.target()), constraint).register(constraint.name());
        }
    }
}
