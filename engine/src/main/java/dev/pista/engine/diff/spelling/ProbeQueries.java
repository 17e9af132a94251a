package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the queries whose plans tell whether the two texts of a question mean the same. */
final class ProbeQueries {
    private static final Pattern BOOLEAN =
            Pattern.compile("(?i)\\s*(t|tr|tru|true|f|fa|fal|fals|false|y|ye|yes|n|no|on|of|off|0|1)\\s*");

    private final TextPair pair;
    private final VisibleObjects vocabulary;
    private final StandIns standIns;
    private final PartWriter writer;

    ProbeQueries(TextPair pair, VisibleObjects vocabulary, ChangedViews views) {
        this.pair = pair;
        this.vocabulary = vocabulary;
        standIns = new StandIns(pair, vocabulary, views);
        writer = new PartWriter(vocabulary);
    }

    boolean canRead(ProbeMethod reading) {
        return !reading.usesRealTables() || (!pair.relations().isEmpty() && standIns.realTablesFit());
    }

    Probe current(ProbeMethod reading) {
        return explain(pair.current(), false, reading);
    }

    Probe declared(ProbeMethod reading) {
        return explain(pair.declared(), true, reading);
    }

    /** The declared query of a view, with nothing in it that could change its columns. */
    String viewQuery(ProbeMethod reading) {
        List<Part> query = ChangedViews.withoutNewEnumValues(pair.declared(), vocabulary);
        return standIns.sql(reading.isDisguised() ? CallStandIns.replace(query, vocabulary) : query, reading);
    }

    /** A {@code WITH} that names a query {@code q}. Its plan's first line of outputs then shows the result columns. */
    static String named(String query, List<String> columnNames) {
        return "WITH q" + (columnNames.isEmpty() ? "" : "(" + Quoting.quoteAll(columnNames) + ")")
                + " AS MATERIALIZED (" + query + ") ";
    }

    private Probe explain(List<Part> text, boolean declared, ProbeMethod reading) {
        Question question = pair.question();
        if (question instanceof Question.ViewQuery query) {
            View view = declared ? query.declared() : query.current();
            List<String> names = declared || view.columns().isEmpty()
                    ? view.columnNames()
                    : view.columns().stream().map(Attribute::name).toList();
            return Probe.explain(
                    named(standIns.sql(prepared(text, reading), reading), names) + "TABLE q", question.searchPath());
        }
        return Probe.explain(standIns.sql(select(text, reading), reading), question.searchPath());
    }

    private List<Part> select(List<Part> text, ProbeMethod reading) {
        Question question = pair.question();
        if (question instanceof Question.RoutineBody body) {
            return StandardBodies.asQuery(text, body.declared(), vocabulary, writer, query -> prepared(query, reading));
        }
        List<Part> value = prepared(
                question instanceof Question.RuleAction rule
                        ? Writes.asQueries(withRowsSpeltOut(text, rule.relation()), vocabulary)
                        : text,
                reading);
        if (question instanceof Question.Value stored) {
            return Parts.fill("SELECT %", assigned(value, stored.type()));
        } else if (question instanceof Question.DomainCheck check) {
            List<Part> source =
                    List.of(new Verbatim(StandIns.source(0, List.of("value " + writer.type(check.base())))));
            return Parts.fill("SELECT (%) FROM % AS d", value, source);
        }
        Name relation = requireNonNull(pair.subject());
        if (question instanceof Question.RowExpression row) {
            boolean named = Parts.words(pair.both()).contains(relation.name());
            boolean bareCondition = row.type() == null
                    && Parts.unwrapped(value).size() == 1
                    && Parts.unwrapped(value).get(0) instanceof Text;
            return Parts.fill(
                    "SELECT % FROM %",
                    assigned(value, bareCondition ? TypeRef.builtIn("boolean") : row.type()),
                    source(relation, named ? relation.name() : "pista"));
        }
        List<Part> shown = question instanceof Question.RuleAction ? Parts.rows(value) : value;
        // A rule on INSERT or DELETE has just one of the two rows, and may use its columns bare.
        Set<String> words = Parts.words(pair.both());
        List<List<Part>> rows = Stream.of("old", "new")
                .filter(words::contains)
                .map(row -> source(relation, row))
                .toList();
        return Parts.fill(rows.isEmpty() ? "SELECT (%) %" : "SELECT (%) FROM %", shown, Parts.joined(rows));
    }

    /** The server stores {@code VALUES (NEW.*)} column by column. */
    private List<Part> withRowsSpeltOut(List<Part> action, Name relation) {
        return Parts.replace(action, (level, i) -> {
            if (!Parts.at(level, i - 1).is("values") || !level.get(i).isRound()) {
                return List.of(level.get(i));
            }
            List<List<Part>> values = new ArrayList<>();
            for (List<Part> value : Parts.split(level.get(i).inside(), ",")) {
                if (value.size() == 3 && Parts.isStar(value, 2)) {
                    vocabulary
                            .futureColumns(relation)
                            .forEach(column ->
                                    values.add(List.of(value.get(0), value.get(1), Word.name(column.name()))));
                } else {
                    values.add(value);
                }
            }
            return List.of(Group.round(Parts.joined(values)));
        });
    }

    private List<Part> prepared(List<Part> text, ProbeMethod reading) {
        List<Part> exposed =
                new Exposure(reading.isDisguised(), reading.isDisguised() && !spellsBooleanAsString()).apply(text);
        return reading.isDisguised() ? CallStandIns.replace(exposed, vocabulary) : exposed;
    }

    private boolean spellsBooleanAsString() {
        List<Text> current = Parts.all(pair.current(), Text.class);
        return Parts.all(pair.declared(), Text.class).stream()
                .anyMatch(text -> BOOLEAN.matcher(text.value()).matches() && !current.contains(text));
    }

    /** Without its modifier, since a cast would cut or round what the server stores whole. An interval's changes how it is read. */
    private static List<Part> assigned(List<Part> value, @Nullable TypeRef type) {
        if (type == null || CallStandIns.isPseudoType(type)) {
            return List.of(Group.round(value));
        }
        return Parts.cast(value, type.isBuiltIn("interval") ? type : type.withoutModifier());
    }

    private static List<Part> source(Name relation, String label) {
        return List.of(new Relation(relation, true, true, false, label));
    }
}
