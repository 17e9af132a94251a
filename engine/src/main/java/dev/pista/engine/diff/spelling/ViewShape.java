package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Attribute;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the server whether a changed view keeps the names, order, types and collations of its columns. */
final class ViewShape {
    private final Question.ViewQuery view;
    private final TextPair pair;
    private final ProbeQueries queries;
    private final VisibleObjects vocabulary;
    private final ShapeDoubts doubts;
    private final Probes probes;

    ViewShape(
            Question.ViewQuery view,
            TextPair pair,
            ProbeQueries queries,
            VisibleObjects vocabulary,
            ChangedViews views,
            Probes probes) {
        doubts = new ShapeDoubts(pair, vocabulary, views);
        this.view = view;
        this.pair = pair;
        this.queries = queries;
        this.vocabulary = vocabulary;
        this.probes = probes;
    }

    /** The given answer if it does, and otherwise {@link Answer#RESHAPED}; null while a probe is pending. */
    @Nullable
    Answer refine(Answer changed) {
        List<Attribute> before = view.current().columns();
        List<Attribute> after = view.declared().columns();
        if (!before.isEmpty() && !after.isEmpty()) {
            return startsWith(after, before) ? changed : Answer.RESHAPED;
        }
        for (ProbeMethod reading : ProbeMethod.values()) {
            if (before.isEmpty() || !queries.canRead(reading)) {
                break;
            }
            String query = ProbeQueries.named(
                    queries.viewQuery(reading), view.declared().columnNames());
            Probe.Result names = probes.ask(Probe.explain(query + "TABLE q", view.searchPath()));
            Probe.Result types = probes.ask(Probe.explain(query + casts(before), view.searchPath()));
            Probe.Result collations = probes.ask(new Probe(query + collations(before), view.searchPath()));
            if (names.isPending() || types.isPending() || collations.isPending()) {
                return null;
            }
            if (!names.failed()) {
                boolean kept = startsWith(
                                Plans.outputColumns(names.text()).orElse(List.of()),
                                before.stream().map(Attribute::name).toList())
                        && !types.failed()
                        && Plans.outputColumns(types.text()).isPresent()
                        && collations.text().equals("true")
                        && !doubts.hidesColumns(reading)
                        && (!doubts.mayMislead(before) || ShapeGuess.keepsColumns(view, pair, vocabulary));
                return kept ? changed : Answer.RESHAPED;
            }
        }
        return ShapeGuess.keepsColumns(view, pair, vocabulary) ? changed : Answer.RESHAPED;
    }

    /** A plan leaves out a cast to the type and modifier that a column already has, and shows any other. */
    private String casts(List<Attribute> columns) {
        PartWriter writer = new PartWriter(vocabulary);
        return columns.stream()
                .map(column -> "q." + quote(column.name()) + "::" + writer.type(column.type()))
                .collect(joining(", ", "SELECT ", " FROM q"));
    }

    /** The join gives one row of nulls without running the query. */
    private String collations(List<Attribute> columns) {
        PartWriter writer = new PartWriter(vocabulary);
        return columns.stream()
                .map(column -> "COLLATION FOR (q." + quote(column.name()) + "::text) = COLLATION FOR ("
                        + "(SELECT NULL::" + writer.type(column.type()) + writer.collate(column.collation())
                        + " WHERE false)::text)")
                .collect(joining(" AND ", "SELECT (", ")::text FROM (SELECT) AS one LEFT JOIN q ON false"));
    }

    private static <T> boolean startsWith(List<T> list, List<T> start) {
        return list.size() >= start.size() && list.subList(0, start.size()).equals(start);
    }
}
