package dev.pista.engine.source.read;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.KeyNames;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.View;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.MemberNames;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.draft.TakenNames;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.grammar.SqlParser.AlterIndexContext;
import dev.pista.engine.text.grammar.SqlParser.CreateIndexContext;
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
        Mark mark = in.mark(
                node,
                DirectiveKind.RENAMED_FROM,
                DirectiveKind.CONCURRENTLY,
                DirectiveKind.ONLINE,
                DirectiveKind.LINT_IGNORE);
        Creation creation = new Creation(
                new Index(name, table, node.UNIQUE() != null, shape, null, true),
                keys.nameParts(),
                keys.columns(),
                node.relation().ONLY() != null,
                node.CONCURRENTLY() != null ? mark.with(Directive.Flag.CONCURRENTLY) : mark,
                OnClash.of(false, node.ifNotExists() != null));
        in.emit(node, creation);
    }

    /** An index as it is written, with an empty name if it has none. */
    private record Creation(
            Index written, List<String> nameParts, List<String> columns, boolean only, Mark mark, OnClash onClash)
            implements Consumer<SchemaDraft> {
        @Override
        public void accept(SchemaDraft draft) {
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
        } else if (node.statisticsTarget() != null) {
            setStatistics(in, node, name);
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

    private static void setStatistics(StatementScope in, AlterIndexContext node, Name name) {
        Integer target = StatisticsReader.target(in.source(), node.statisticsTarget());
        String column = in.source().optionalValue(node.name());
        long number = column == null ? in.source().integer(node.signedNumber()) : 0;
        in.emit(node, draft -> {
            if (!(draft.partitionIndexes().requireLeavingImplied(name) instanceof Index index)) {
                draft.warn("ignored: the statistics target of a constraint's index is not managed");
                return;
            }
            List<IndexKey> keys = index.shape().keys();
            long key = column == null
                    ? number - 1
                    : KeyNames.distinct(keys.stream()
                                    .map(each -> KeyNames.of(each.expression()))
                                    .toList())
                            .indexOf(column);
            if (key < 0 || key >= keys.size() || keys.get((int) key).isColumn()) {
                throw new Mistake("index " + name + " has no expression in column "
                        + (column == null ? String.valueOf(number) : Quoting.quote(column))
                        + "; only an expression has a statistics target of its own");
            }
            draft.partitionIndexes().setStatistics(index, (int) key, target);
        });
    }

    private static TableMember stored(TableMember member, UnaryOperator<Options> options, @Nullable String tablespace) {
        IndexShape old = requireNonNull(Indexes.of(member)).shape();
        return Indexes.withShape(
                member,
                old.withStorage(options.apply(old.parameters()), tablespace != null ? tablespace : old.tablespace()));
    }
}
