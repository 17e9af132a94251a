package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Statements that create, replace, alter or drop an object as a whole. */
final class ObjectRules extends Rules {
    ObjectRules(Context context) {
        super(context);
    }

    void explain(ObjectAction action) {
        if (action instanceof ObjectAction.CreateTable create) {
            createTable(create.table(), create.constraints());
        } else if (action instanceof ObjectAction.Create create) {
            define(create.object(), false);
        } else if (action instanceof ObjectAction.Replace replace) {
            define(replace.object(), true);
        } else if (action instanceof ObjectAction.Alter alter) {
            alter(alter.before(), alter.after());
        } else if (action instanceof ObjectAction.Drop drop) {
            drop(drop.object());
        } else if (action instanceof ObjectAction.Rename rename) {
            new RenameRules(context).explain(rename.from(), rename.to());
        } else if (action instanceof ObjectAction.Comment) {
            lockItself(action.subject(), LockMode.SHARE_UPDATE_EXCLUSIVE);
        } else if (action instanceof ObjectAction.SetOwner) {
            lockItself(action.subject(), LockMode.ACCESS_EXCLUSIVE);
        } else if (action instanceof ObjectAction.CountPastRows count) {
            if (count.forcedRowSecurity()) {
                footprint.lock(simulated.relation(count.column().table()).family(), LockMode.ACCESS_EXCLUSIVE);
            }
            findFurthestValue(count.column());
        } else if (action instanceof ObjectAction.MoveRows move) {
            moveRows(simulated.relation(move.from()), simulated.relation(move.to()));
        } else if (action instanceof ObjectAction.DropBoundCheck drop) {
            footprint.lock(simulated.relation(drop.table()).family(), LockMode.ACCESS_EXCLUSIVE);
        } else if (action instanceof ObjectAction.Analyze analyze) {
            footprint.lock(simulated.relation(analyze.table()).withPartitions(), LockMode.SHARE_UPDATE_EXCLUSIVE);
        } else if (action instanceof ObjectAction.Refresh refresh) {
            fill(simulated.relation(refresh.view().name()));
        } else if (action instanceof ObjectAction.AlterView alter) {
            new AlterTableRules(context).explain(alter.view().name(), List.of(alter.change()));
        }
    }

    /** To its clients, a table whose rows move to a successor of the same name is rewritten. */
    private void moveRows(SimulatedRelation old, SimulatedRelation successor) {
        footprint.lock(old.family(), LockMode.ACCESS_EXCLUSIVE);
        footprint.announce(old, successor.name);
        old.family().forEach(table -> footprint.work(table, Work.REWRITE));
        for (SimulatedRelation table : successor.withPartitions()) {
            table.filled = true;
            table.allForeignKeys().forEach(key -> key.target.withPartitions().forEach(footprint::scan));
        }
    }

    /** An index may spare most of the rows, but whether the server takes it depends on its statistics. */
    private void findFurthestValue(Column column) {
        for (SimulatedRelation table : simulated.relation(column.table()).family()) {
            footprint.lock(table, LockMode.ACCESS_SHARE);
            footprint.scan(table);
        }
    }

    private void createTable(Table table, List<Constraint> constraints) {
        SimulatedRelation relation = simulated.add(table, false, null);
        for (Constraint constraint : constraints) {
            Index index = Indexes.of(constraint);
            if (index != null) {
                simulated.addIndex(index).back(constraint);
            } else {
                simulated.addCheckOrForeignKey(constraint);
            }
        }
        Table.Partition place = table.partition();
        if (place != null) {
            new PartitionRules(context).create(relation, simulated.relation(place.parent()), place);
        } else {
            simulated.joinParents(table);
            relation.parents.forEach(parent -> footprint.lock(parent, LockMode.SHARE_UPDATE_EXCLUSIVE));
        }
    }

    private void define(SchemaObject object, boolean replacing) {
        if (object instanceof View view) {
            defineView(view, replacing);
        } else if (object instanceof Trigger trigger) {
            footprint.lock(reach(trigger), LockMode.SHARE_ROW_EXCLUSIVE);
        } else if (object instanceof TableMember member) {
            lockTableOf(member);
        } else if (object instanceof Publication publication) {
            lockPublished(publication.tables());
        } else if (object instanceof DomainConstraint constraint) {
            new DomainRules(context).add(constraint);
        } else if (object instanceof UserType type) {
            simulated.types.add(type);
        } else if (object instanceof Routine routine) {
            simulated.routines.put(routine);
        } else if (object instanceof Sequence sequence) {
            simulated.addSequence(sequence.name());
        } else if (object instanceof Extension) {
            simulated.extensionPending = true;
        }
    }

    private void defineView(View view, boolean replacing) {
        SimulatedRelation relation = replacing ? simulated.relation(view.name()) : simulated.add(view, false, null);
        relation.reads =
                () -> QueryReads.direct(view.query(), context.searchPath(), simulated::find, simulated.routines);
        footprint.lock(relation, LockMode.ACCESS_EXCLUSIVE);
        if (view.materialized() && view.populated()) {
            fill(relation);
        }
    }

    private void fill(SimulatedRelation view) {
        for (QueryReads.Read read : QueryReads.throughViews(view.reads.get())) {
            List<SimulatedRelation> tables =
                    read.only() ? List.of(read.relation()) : read.relation().family();
            footprint.lock(tables, LockMode.ACCESS_SHARE);
            tables.forEach(footprint::scan);
        }
    }

    private void alter(SchemaObject before, SchemaObject after) {
        if (before instanceof Sequence old && after instanceof Sequence sequence) {
            boolean rewritten = old.unlogged() != sequence.unlogged();
            lockItself(after.id(), rewritten ? LockMode.ACCESS_EXCLUSIVE : LockMode.SHARE_ROW_EXCLUSIVE);
        } else if (before instanceof Publication old && after instanceof Publication publication) {
            Set<Publication.Published> changed = new LinkedHashSet<>(old.tables());
            publication.tables().stream()
                    .filter(table -> !changed.remove(table))
                    .forEach(changed::add);
            lockPublished(changed);
        } else if (after instanceof Policy policy) {
            lockTableOf(policy);
        } else if (after instanceof Routine routine) {
            simulated.routines.put(routine);
        } else if (before instanceof Extension old && after instanceof Extension extension) {
            simulated.extensionPending = true;
            if (old.schema() != null && extension.schema() != null) {
                simulated.types.moveExtension(old.schema(), extension.schema());
            }
        }
    }

    private void drop(SchemaObject object) {
        if (object instanceof Table || object instanceof View) {
            dropRelation(simulated.relation(object.id().qualifiedName()));
        } else if (object instanceof Trigger trigger) {
            footprint.lock(reach(trigger), LockMode.ACCESS_EXCLUSIVE);
        } else if (object instanceof TableMember member) {
            lockTableOf(member);
        } else if (object instanceof DomainConstraint constraint) {
            simulated.types.named(constraint.domain()).checks--;
        } else if (object instanceof UserType type) {
            simulated.types.remove(type.name());
        } else if (object instanceof Routine) {
            simulated.routines.remove(object.id());
        } else if (object instanceof Sequence) {
            lockItself(object.id(), LockMode.ACCESS_EXCLUSIVE);
        }
    }

    private void dropRelation(SimulatedRelation relation) {
        List<SimulatedRelation> dropped = relation.withPartitions();
        footprint.lock(dropped, LockMode.ACCESS_EXCLUSIVE);
        SimulatedRelation parent = relation.partitionParent();
        if (parent != null) {
            new PartitionRules(context).drop(parent);
        }
        for (SimulatedRelation table : dropped) {
            List.copyOf(table.foreignKeys.values()).forEach(new ForeignKeyRules(context)::dropAlong);
        }
        dropped.forEach(simulated::remove);
    }

    /** Only a row trigger is cloned to partitions. */
    private List<SimulatedRelation> reach(Trigger trigger) {
        SimulatedRelation table = simulated.relation(trigger.table());
        return trigger.forEachRow() ? table.withPartitions() : List.of(table);
    }

    private void lockTableOf(TableMember member) {
        footprint.lock(
                simulated.relation(member.table()),
                member instanceof Statistics ? LockMode.SHARE_UPDATE_EXCLUSIVE : LockMode.ACCESS_EXCLUSIVE);
    }

    private void lockPublished(Collection<Publication.Published> tables) {
        tables.forEach(table -> footprint.lock(simulated.relation(table.table()), LockMode.SHARE_UPDATE_EXCLUSIVE));
    }

    /** Locks the relation that the object is or, for a column, is part of. */
    private void lockItself(ObjectId id, LockMode lock) {
        switch (id.kind()) {
            case TABLE, VIEW -> footprint.lock(simulated.relation(id.qualifiedName()), lock);
            case COLUMN ->
                Optional.ofNullable(simulated.known(id.parentName())).ifPresent(table -> footprint.lock(table, lock));
            case INDEX ->
                Optional.ofNullable(simulated.index(id.qualifiedName()))
                        .ifPresent(index -> footprint.lock(index, lock));
            case SEQUENCE -> {
                if (simulated.sequenceExisted(id.qualifiedName())) {
                    footprint.lockOther(id.qualifiedName(), lock);
                }
            }
            default -> {
                // What hangs on a table is found under ACCESS SHARE, and the rest is no relation.
            }
        }
    }
}
