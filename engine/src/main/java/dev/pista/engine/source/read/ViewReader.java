package dev.pista.engine.source.read;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.View;
import dev.pista.engine.source.draft.Instruction.Phase;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.source.script.Suggestions;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.CreateViewContext;
import dev.pista.engine.text.grammar.SqlParser.QueryContext;
import dev.pista.engine.text.grammar.SqlParser.RefreshContext;
import dev.pista.engine.text.grammar.SqlParser.StorageContext;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads plain and materialized views. */
final class ViewReader {
    private static final Set<String> QUERY_STARTS = Set.of("select", "with", "values", "table", "execute");

    private static final Pattern CLOSING_CLAUSE = Pattern.compile("with ((no )?data|(local |cascaded )?check option)");

    private ViewReader() {}

    static void create(StatementScope in, CreateViewContext node) {
        if (TableReader.isTemporary(node.persistence())) {
            in.unsupported("temporary objects are no part of a schema");
            return;
        }
        Source source = in.source();
        Name name = in.declared(in.written(node.qualifiedName()), Kind.TABLE, Kind.TYPE);
        boolean materialized = node.MATERIALIZED() != null;
        int from = Source.from(node.query());
        int to = Source.to(node.query());
        requireQuery(source, node.query());
        List<String> tail = closingClause(source.chunk(), from, to);
        Expression query = source.expression(from, to - tail.size());
        List<String> columns = source.names(node.names());
        if (node.RECURSIVE() != null) {
            String list = Quoting.quoteAll(columns);
            query = new Expression("WITH RECURSIVE %1$s (%2$s) AS (%3$s) SELECT %2$s FROM %1$s"
                    .formatted(quote(name.name()), list, query));
        }
        Storage storage = materialized
                ? StorageReader.read(in, node.storage(), false, false)
                : Storage.DEFAULT.withParameters(viewOptions(source, node.storage(), tail));
        View view = new View(
                name,
                materialized,
                node.RECURSIVE() != null ? List.of() : columns,
                query,
                List.of(),
                storage,
                !tail.contains("no"),
                Map.of());
        in.declare(
                view,
                in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.IGNORE, DirectiveKind.LINT_IGNORE),
                OnClash.of(node.orReplace() != null, node.ifNotExists() != null));
    }

    /** A dump creates its materialized views empty and fills them last. */
    static void refresh(StatementScope in, RefreshContext node) {
        ObjectId id = ObjectId.of(Kind.VIEW, in.relation(node.qualifiedName()));
        boolean populated = node.NO() == null;
        in.emit(Phase.DEFINITIONS, in.source().whole(), draft -> {
            if (draft.find(id) instanceof View old && old.materialized()) {
                draft.replace(old.withPopulated(populated));
            } else {
                draft.warn("ignored REFRESH: materialized " + id + " is not declared");
            }
        });
    }

    static void requireQuery(Source source, QueryContext query) {
        int from = Source.from(query);
        Chunk chunk = source.chunk();
        if (chunk.code().get(from).lexerType() != SqlParser.OPEN && !QUERY_STARTS.contains(chunk.word(from))) {
            throw source.syntaxError(
                    from,
                    Suggestions.nearest(chunk.word(from), List.of("SELECT"))
                            .map(word -> "did you mean SELECT?")
                            .orElse(""));
        }
        TokenChecks.checkNoStatementWithin(source, from, Source.to(query));
    }

    /** The words of a closing {@code WITH ... CHECK OPTION} or {@code WITH ... DATA}; none if there is neither. */
    private static List<String> closingClause(Chunk chunk, int from, int to) {
        for (int start = to - 2; start > from && start >= to - 4; start--) {
            List<String> words =
                    IntStream.range(start, to).mapToObj(chunk::word).toList();
            if (CLOSING_CLAUSE.matcher(String.join(" ", words)).matches()) {
                return words;
            }
        }
        return List.of();
    }

    private static Options viewOptions(Source source, StorageContext node, List<String> tail) {
        Options options = OptionReader.options(source, node.optionList());
        return tail.contains("check")
                ? OptionReader.change(Map.of("check_option", tail.contains("local") ? "local" : "cascaded"), Set.of())
                        .apply(options)
                : options;
    }
}
