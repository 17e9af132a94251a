package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.View;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** What one {@code LIKE} clause copies from a table, view or composite type. */
final class LikeCopy {
    private final SchemaDraft draft;
    private final TableSpec.Like like;
    private final Name target;
    private final List<Column> sourceColumns;
    private final List<TableMember> sourceMembers;

    LikeCopy(SchemaDraft draft, TableSpec.Like like, SchemaObject source, Name target) {
        this.draft = draft;
        this.like = like;
        this.target = target;
        sourceColumns = columnsOf(source);
        Schema database = draft.outside().holds(like.source())
                ? draft.outside().database(like.source().schema())
                : null;
        sourceMembers = database != null
                ? database.members(like.source())
                : draft.tables().withInherited(like.source());
    }

    int position() {
        return like.position();
    }

    List<ColumnSpec> columns() {
        return sourceColumns.stream().map(this::copy).toList();
    }

    void copyMembers() {
        for (TableMember member : sourceMembers) {
            if (member instanceof Constraint constraint && constraint.body() instanceof Constraint.Check) {
                copyCheck(constraint);
            } else if (Indexes.of(member) != null && includes("indexes")) {
                copyIndex(member);
            } else if (member instanceof Statistics statistics && includes("statistics")) {
                String name = MemberNames.statistics(draft, target, statistics.keys());
                add(member, new Statistics(target.sibling(name), target, statistics.kinds(), statistics.keys(), null));
            }
        }
    }

    private List<Column> columnsOf(SchemaObject source) {
        if (source instanceof Table table) {
            return table.columns();
        }
        List<Attribute> attributes = source instanceof CompositeType type
                ? type.attributes()
                : source instanceof View view ? view.columns() : List.of();
        if (attributes.isEmpty() && !(source instanceof CompositeType)) {
            throw new Mistake(
                    "the columns of " + TakenNames.describe(source) + " " + like.source()
                            + " are not known from the files; write them out in place of LIKE",
                    like.mark().span());
        }
        return attributes.stream()
                .map(attribute -> Columns.of(attribute, like.source()))
                .toList();
    }

    private ColumnSpec copy(Column source) {
        ColumnValue value = source.value();
        boolean keepsValue = (value instanceof ColumnValue.Default && includes("defaults"))
                || (value instanceof ColumnValue.Generated && includes("generated"));
        Column column = source.placed(target, true)
                .withValue(keepsValue ? value : ColumnValue.NONE)
                .withTuning(new Column.Tuning(
                        includes("storage") ? source.tuning().storage() : null,
                        includes("compression") ? source.tuning().compression() : null,
                        null,
                        Options.NONE,
                        Options.NONE));
        draft.tables().copyDefaultOrigin(source, column);
        copyComment(source.id(), column.id());
        ColumnSpec.Identity identity = value instanceof ColumnValue.Identity given && includes("identity")
                ? new ColumnSpec.Identity(given.always(), clauses(given.options()))
                : null;
        return new ColumnSpec(column, true, false, identity, like.mark());
    }

    private static SequenceClauses clauses(SequenceOptions options) {
        Map<String, OptionalLong> numbers = Map.of(
                "start", OptionalLong.of(options.start()),
                "increment", OptionalLong.of(options.increment()),
                "minvalue", OptionalLong.of(options.min()),
                "maxvalue", OptionalLong.of(options.max()),
                "cache", OptionalLong.of(options.cache()));
        return new SequenceClauses(null, numbers, options.cycle(), null);
    }

    private void copyCheck(Constraint check) {
        Constraint copy = new Constraint(
                target, check.name(), check.body(), check.deferral(), check.enforced(), check.enforced());
        if (includes("constraints") && draft.find(copy.id()) == null) {
            draft.add(copy, like.mark(), false);
            copyComment(check.id(), copy.id());
        }
    }

    private void copyIndex(TableMember member) {
        TableMember copy = Indexes.placed(
                PartitionIndexes.asCopied(member), target, MemberNames.copy(draft, member, target), null);
        add(member, copy);
        if (member instanceof Constraint key) {
            copyComment(Indexes.indexId(key), Indexes.indexId((Constraint) copy));
        }
    }

    private void add(TableMember source, TableMember copy) {
        draft.add(copy, like.mark(), true);
        if (copy instanceof Constraint) {
            return;
        }
        copyComment(source.id(), copy.id());
    }

    private void copyComment(ObjectId source, ObjectId copy) {
        if (includes("comments")) {
            draft.annotations().copyComment(source, copy);
        }
    }

    private boolean includes(String what) {
        return like.including().contains(what);
    }
}
