package dev.pista.engine.source.read;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.MemberNames;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser.AlterStatisticsContext;
import dev.pista.engine.text.grammar.SqlParser.CreateStatisticsContext;
import dev.pista.engine.text.grammar.SqlParser.NamesContext;
import dev.pista.engine.text.grammar.SqlParser.StatisticsTargetContext;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads extended statistics. */
final class StatisticsReader {
    private static final int LARGEST_TARGET = 10_000;

    private StatisticsReader() {}

    static void create(StatementScope in, CreateStatisticsContext node) {
        Name table = in.relation(node.table);
        Name name = node.statistics == null ? null : in.declared(in.written(node.statistics), Kind.STATISTICS);
        KeyReader reader = new KeyReader(in);
        List<Expression> written =
                node.keyExpression().stream().map(reader::expression).toList();
        List<Expression> keys = written.stream()
                .sorted(Comparator.comparing((Expression key) -> key.asColumn().isEmpty())
                        .thenComparing(key -> key.asColumn().orElse("")))
                .toList();
        List<String> kinds = kinds(in.source(), node.names());
        List<String> columns = reader.columns();
        Mark mark = in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.IGNORE);
        OnClash onClash = OnClash.of(false, node.ifNotExists() != null);
        in.emit(node, draft -> {
            draft.relation(table);
            Name chosen = name != null ? name : table.sibling(MemberNames.statistics(draft, table, written));
            Statistics statistics = new Statistics(chosen, table, kinds, keys, null);
            if (name == null) {
                draft.add(statistics, mark, true);
            } else {
                draft.declare(statistics, mark, onClash);
            }
            draft.usesColumns(statistics.id(), table, columns);
        });
    }

    static void alter(StatementScope in, AlterStatisticsContext node) {
        ObjectId id = ObjectId.of(Kind.STATISTICS, in.own(Kind.STATISTICS, in.written(node.qualifiedName())));
        Integer target = target(in.source(), node.statisticsTarget());
        in.emit(node, draft -> {
            Statistics old = draft.require(id, Statistics.class);
            draft.replace(new Statistics(old.name(), old.table(), old.kinds(), old.keys(), target));
        });
    }

    /** Null for the default. */
    static @Nullable Integer target(Source source, StatisticsTargetContext node) {
        long target = node.signedNumber() == null ? -1 : source.integer(node.signedNumber());
        return target < 0 ? null : (int) Math.min(target, LARGEST_TARGET);
    }

    private static List<String> kinds(Source source, @Nullable NamesContext node) {
        String[] all = {"DEPENDENCIES", "MCV", "NDISTINCT"};
        List<String> kinds = node == null
                ? List.of()
                : node.name().stream()
                        .map(name -> source.choice(name, "statistics kind", all).toLowerCase(Locale.ROOT))
                        .distinct()
                        .sorted()
                        .toList();
        return kinds.size() == all.length ? List.of() : kinds;
    }
}
