package dev.pista.engine.source.read;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.ClusterContext;
import dev.pista.engine.text.grammar.SqlParser.StorageChangeContext;
import dev.pista.engine.text.grammar.SqlParser.StorageContext;
import dev.pista.engine.text.grammar.SqlParser.TablespaceContext;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads how a table, a materialized view or an index is stored. */
final class StorageReader {
    private StorageReader() {}

    static Storage read(StatementScope in, StorageContext node, boolean unlogged, boolean partitioned) {
        String method = node.method != null
                ? in.source().value(node.method)
                : partitioned ? null : in.settings().accessMethod();
        Options options = OptionReader.options(in.source(), node.optionList());
        String tablespace = tablespace(in, node.tablespace());
        return !unlogged && options.isEmpty() && tablespace == null && accessMethod(method) == null
                ? Storage.DEFAULT
                : new Storage(unlogged, options, tablespace, accessMethod(method), null);
    }

    static @Nullable String tablespace(StatementScope in, @Nullable TablespaceContext node) {
        return node != null ? in.source().value(node.name()) : in.settings().tablespace();
    }

    static UnaryOperator<Storage> change(Source source, StorageChangeContext node) {
        if (node.optionChange() != null) {
            UnaryOperator<Options> change = OptionReader.change(source, node.optionChange());
            return old -> old.withParameters(change.apply(old.parameters()));
        } else if (node.tablespace() != null) {
            String tablespace = source.value(node.tablespace().name());
            return old ->
                    new Storage(old.unlogged(), old.parameters(), tablespace, old.accessMethod(), old.clusterIndex());
        } else if (node.METHOD() != null) {
            String method = Source.last(node) == SqlParser.DEFAULT ? null : accessMethod(source.value(node.label()));
            return old -> new Storage(old.unlogged(), old.parameters(), old.tablespace(), method, old.clusterIndex());
        } else if (node.OIDS() != null) {
            return UnaryOperator.identity();
        }
        boolean unlogged = node.UNLOGGED() != null;
        return old -> new Storage(unlogged, old.parameters(), old.tablespace(), old.accessMethod(), old.clusterIndex());
    }

    static void cluster(StatementScope in, ClusterContext node) {
        in.emit(node, clusterOn(in.relation(node.qualifiedName()), in.source().value(node.name())));
    }

    static Consumer<SchemaDraft> clusterOn(Name relation, @Nullable String index) {
        return draft -> {
            draft.relation(relation);
            if (index != null) {
                draft.partitionIndexes().require(relation.sibling(index));
            }
            apply(
                    draft,
                    relation,
                    old -> new Storage(old.unlogged(), old.parameters(), old.tablespace(), old.accessMethod(), index));
        };
    }

    static void apply(SchemaDraft draft, Name relation, UnaryOperator<Storage> change) {
        if (draft.relation(relation) instanceof View view) {
            draft.replace(view.withStorage(change.apply(view.storage())));
        } else {
            Table table = draft.tables().require(relation);
            draft.replace(table.withStorage(change.apply(table.storage())));
        }
    }

    private static @Nullable String accessMethod(@Nullable String name) {
        return "heap".equals(name) ? null : name;
    }
}
