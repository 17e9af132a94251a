package dev.pista.engine.parse.read;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.grammar.SqlParser.AlterIndexContext;
import dev.pista.engine.grammar.SqlParser.CreateIndexContext;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.Hint;
import dev.pista.engine.model.Index;
import dev.pista.engine.model.IndexShape;
import dev.pista.engine.model.Indexes;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.Options;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TableMember;
import dev.pista.engine.model.View;
import dev.pista.engine.parse.draft.Draft;
import dev.pista.engine.parse.draft.Mark;
import dev.pista.engine.parse.draft.MemberNames;
import dev.pista.engine.parse.draft.Mistake;
import dev.pista.engine.parse.draft.OnClash;
import dev.pista.engine.parse.draft.TakenNames;
import dev.pista.engine.parse.script.Directive;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads {@code CREATE INDEX} and {@code ALTER INDEX}. */
final class IndexReader {
    private IndexReader() {}

    static void create(StatementScope in, CreateIndexContext node) {
        Source source = in.source();
        Name table = in.relation(node.relation());
        KeyReader keys = new KeyReader(in);
        IndexShape shape = new IndexShape(
                node.method == null ? "btree" : source.value(node.method),
                keys.keys(node.indexKeys().indexKey()),
                keys.include(node.include()),
                ConstraintReader.nullsNotDistinct(node.nullsDistinct()),
                keys.predicate(node.expression()),
                OptionReader.options(source, node.optionList()),
                StorageReader.tablespace(in, node.tablespace()));
        if (node.expression() != null) {
            TokenChecks.checkNoStatementWithin(source, Source.from(node.expression()));
        }
        Name name = node.index == null
                ? table.sibling("")
                : in.declared(table.sibling(source.value(node.index)), Kind.TABLE);
        Mark mark =
                in.mark(node, Directive.RENAMED_FROM, Directive.CONCURRENTLY, Directive.ONLINE, Directive.LINT_IGNORE);
        Creation creation = new Creation(
                new Index(name, table, node.UNIQUE() != null, shape, null, true),
                keys.nameParts(),
                keys.columns(),
                node.relation().ONLY() != null,
                node.CONCURRENTLY() != null ? mark.with(Hint.Flag.CONCURRENTLY) : mark,
                OnClash.of(false, node.ifNotExists() != null));
        in.emit(node, creation);
    }

    /** An index as it is written, with an empty name if it has none. */
    private record Creation(
            Index written, List<String> nameParts, List<String> columns, boolean only, Mark mark, OnClash onClash)
            implements Consumer<Draft> {
        @Override
        public void accept(Draft draft) {
            SchemaObject relation = draft.relation(written.table());
            if (!(relation instanceof Table || (relation instanceof View view && view.materialized()))) {
                throw new Mistake("cannot create an index on " + TakenNames.describe(relation) + " " + written.table());
            }
            TableMember index = written;
            if (written.name().name().isEmpty()) {
                index = Indexes.placed(
                        written, written.table(), MemberNames.relation(draft, written.table(), nameParts, "idx"), null);
                draft.add(index, mark, true);
            } else if (!draft.partitionIndexes().declaresCopy(index, mark) && !draft.declare(index, mark, onClash)) {
                return;
            }
            draft.usesColumns(index.id(), index.table(), columns);
            if (!only && relation instanceof Table table && table.isPartitioned()) {
                draft.partitionIndexes().copyToPartitions(index, mark);
            }
        }
    }

    static void alter(StatementScope in, AlterIndexContext node) {
        Name name = in.relation(node.qualifiedName(0));
        if (node.child != null) {
            Name child = in.relation(node.child);
            in.emit(node, draft -> draft.partitionIndexes().attach(name, child));
        } else if (node.rest() != null) {
            in.unsupported("");
        } else {
            UnaryOperator<Options> options = node.optionChange() == null
                    ? UnaryOperator.identity()
                    : OptionReader.change(in.source(), node.optionChange());
            String tablespace = node.tablespace() == null
                    ? null
                    : in.source().value(node.tablespace().name());
            in.emit(node, draft -> draft.replace(stored(draft.partitionIndexes().require(name), options, tablespace)));
        }
    }

    private static TableMember stored(TableMember member, UnaryOperator<Options> options, @Nullable String tablespace) {
        Index index = requireNonNull(Indexes.of(member));
        IndexShape old = index.shape();
        IndexShape shape = new IndexShape(
                old.method(),
                old.keys(),
                old.include(),
                old.nullsNotDistinct(),
                old.predicate(),
                options.apply(old.parameters()),
                tablespace != null ? tablespace : old.tablespace());
        if (!(member instanceof Constraint constraint)) {
            return new Index(index.name(), index.table(), index.unique(), shape, index.parent(), true);
        }
        return constraint.withBody(
                constraint.body() instanceof Constraint.Key key
                        ? new Constraint.Key(key.primary(), shape, key.withoutOverlaps(), key.parentIndex())
                        : new Constraint.Exclusion(
                                shape, ((Constraint.Exclusion) constraint.body()).operators(), index.parent()));
    }
}
