package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the bounds of partitions. The server stores their values, not their expressions. */
final class BoundComparison {
    private static final Pattern INTEGER = Pattern.compile("-?(0|[1-9]\\d*)");

    /** A bound is evaluated only if it calls nothing else. */
    private static final Set<String> HARMLESS = Set.of(
            "date_trunc", "to_date", "to_timestamp", "make_date", "make_timestamp", "make_timestamptz", "concat");

    /** The values of a bound as parts, after the renames. A range has its lower values, then its upper ones. */
    private record Bound(Node.@Nullable Strategy strategy, List<List<Part>> values) {
        static Bound of(@Nullable Object written, List<Part> text) {
            List<List<Part>> values = new ArrayList<>();
            text.stream().filter(Part::isRound).forEach(list -> values.addAll(Parts.split(list.inside(), ",")));
            return new Bound(
                    written instanceof Expression bound && bound.syntax().root() instanceof Node.Bound read
                            ? read.strategy()
                            : null,
                    values);
        }

        List<List<Part>> constants() {
            return values.stream().map(BoundComparison::constant).toList();
        }
    }

    private BoundComparison() {}

    static boolean haveEqualConstants(TextPair pair) {
        Bound current = Bound.of(pair.question().current(), pair.current());
        Bound declared = Bound.of(pair.question().declared(), pair.declared());
        if (current.strategy() != declared.strategy()) {
            return false;
        }
        return current.strategy() == Node.Strategy.RANGE
                ? current.constants().equals(declared.constants())
                : Set.copyOf(current.constants()).equals(Set.copyOf(declared.constants()));
    }

    /** Null while a probe is pending. */
    static @Nullable Answer compare(
            Question.PartitionBound question, TextPair pair, VisibleObjects vocabulary, Probes probes) {
        Bound current = Bound.of(pair.question().current(), pair.current());
        Bound declared = Bound.of(pair.question().declared(), pair.declared());
        if (current.strategy() != declared.strategy() || current.strategy() == Node.Strategy.HASH) {
            return Answer.DIFFERENT;
        }
        if (!(vocabulary.futureRelation(question.parent()) instanceof Table parent) || parent.partitionKey() == null) {
            return Answer.UNVERIFIED;
        }
        boolean evaluate =
                declared.values().stream().noneMatch(value -> Parts.any(value, BoundComparison::isUnknownCall));
        List<Probe.Result> results = Stream.of(current, declared)
                .map(bound -> query(bound, parent, question.searchPath(), vocabulary))
                .map(sql -> probes.ask(
                        evaluate ? new Probe(sql, question.searchPath()) : Probe.explain(sql, question.searchPath())))
                .toList();
        if (results.stream().anyMatch(Probe.Result::isPending)) {
            return null;
        }
        if (results.get(0).failed()) {
            return Answer.UNVERIFIED;
        }
        return !results.get(1).failed()
                        && Plans.same(results.get(0).text(), results.get(1).text())
                ? Answer.SAME
                : Answer.DIFFERENT;
    }

    private static String query(Bound bound, Table parent, List<String> path, VisibleObjects vocabulary) {
        List<IndexKey> keys = requireNonNull(parent.partitionKey()).keys();
        PartWriter writer = new PartWriter(vocabulary);
        List<List<Part>> shown = new ArrayList<>();
        for (int i = 0; i < bound.values().size(); i++) {
            List<Part> value = Parts.unwrapped(bound.values().get(i));
            Expression key = keys.get(i % keys.size()).expression();
            if (value.size() == 1
                    && value.get(0) instanceof Word word
                    && word.value().endsWith("value")) {
                shown.add(List.of(new Text(word.value())));
            } else {
                shown.add(Parts.fill(
                        "pg_catalog.quote_nullable((%)::text)",
                        asKey(value, key, parent, new Names(vocabulary, path, true))));
            }
        }
        String columns = parent.columns().stream()
                .filter(column -> keys.stream().anyMatch(key -> !key.isColumn()))
                .map(column ->
                        "NULL::" + writer.type(vocabulary.baseType(column.type())) + " AS " + quote(column.name()))
                .collect(joining(", "));
        return "SELECT " + (bound.strategy() == Node.Strategy.LIST ? "DISTINCT " : "") + "pg_catalog.unnest(ARRAY["
                + writer.sql(Parts.joined(shown)) + "]) FROM (SELECT " + columns + ") AS "
                + quote(parent.name().name()) + (bound.strategy() == Node.Strategy.LIST ? " ORDER BY 1" : "");
    }

    private static List<Part> asKey(List<Part> value, Expression key, Table parent, Names names) {
        TypeRef type = key.asColumn().flatMap(parent::column).map(Column::type).orElse(null);
        if (type == null) {
            return Parts.fill(
                    "CASE WHEN false THEN (%) ELSE (%) END",
                    PartReader.read(key, names).orElse(List.of()), value);
        }
        // A cast would cut a string that is too long, where the bound would be refused.
        return Parts.cast(value, type.isBuiltIn("character varying") ? type.withoutModifier() : type);
    }

    private static boolean isUnknownCall(List<Part> level, int index) {
        return level.get(index) instanceof Call
                || level.get(index).is("select")
                || (level.get(index) instanceof Word word
                        && Parts.at(level, index + 1).isRound()
                        && !HARMLESS.contains(word.value()));
    }

    /** The server quotes some integers. */
    private static List<Part> constant(List<Part> value) {
        boolean negative = Parts.at(value, 0).is("-");
        if (value.size() == (negative ? 2 : 1) && value.get(value.size() - 1) instanceof Verbatim number) {
            String digits = (negative ? "-" : "") + number.sql();
            return INTEGER.matcher(digits).matches() ? List.of(new Text(digits)) : value;
        }
        return value;
    }
}
