package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Symbol;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turns {@code INSERT}, {@code UPDATE}, {@code DELETE} and {@code MERGE} into queries that hold the same expressions in
 * the same scopes, so that they too can be explained over stand-ins.
 */
final class Writes {
    private final VisibleObjects vocabulary;
    private final Relation target;

    private Writes(VisibleObjects vocabulary, Relation target) {
        this.vocabulary = vocabulary;
        this.target = target;
    }

    static List<Part> asQueries(List<Part> text, VisibleObjects vocabulary) {
        return Parts.rewrite(text, level -> {
            int start = Parts.find(level, 0, "insert", "update", "delete", "merge");
            int table = Parts.at(level, start).is("update") ? start + 1 : start + 2;
            if (!(Parts.at(level, table) instanceof Relation target) || Parts.find(level, 0, "select") < start) {
                return level;
            }
            List<Part> query = new ArrayList<>(level.subList(0, start));
            query.add(Word.keyword("select"));
            query.addAll(
                    new Writes(vocabulary, target).query(level.get(start).keyword(), Parts.from(level, table + 1)));
            return query;
        });
    }

    private List<Part> query(String command, List<Part> rest) {
        int end = Parts.find(rest, 0, "returning");
        List<Part> body = rest.subList(0, end);
        List<Part> result = Parts.from(rest, end + 1);
        if (command.equals("insert")) {
            return insert(body, result);
        }
        if (command.equals("merge")) {
            int when = Parts.find(body, 0, "when");
            List<List<Part>> actions = Parts.split(Parts.from(body, when + 1), "when").stream()
                    .map(this::mergeAction)
                    .toList();
            return Parts.fill(
                    "% FROM % JOIN % WHERE % = ''",
                    result, List.of(target), body.subList(Math.min(1, when), when), show(command, actions));
        }
        int where = Parts.find(body, 0, "where");
        int from = Math.min(Parts.find(body, 0, "from", "using"), where);
        List<Part> others = from < where ? Parts.fill(", %", body.subList(from + 1, where)) : List.of();
        List<List<Part>> shown = assignments(Parts.from(body.subList(0, from), 1));
        shown.add(condition(Parts.from(body, where + 1)));
        return Parts.fill("% FROM % % WHERE % = ''", result, List.of(target), others, show(command, shown));
    }

    private List<Part> insert(List<Part> body, List<Part> result) {
        int conflict = Parts.find(body, 0, "conflict");
        int end = conflict < body.size() ? Math.max(0, conflict - 1) : conflict;
        List<Part> all = List.of(Word.name(target.label()), new Symbol("."), new Symbol("*"));
        List<List<Part>> results = Parts.split(result, ",").stream()
                .map(item -> item.size() == 1 && item.get(0).is("*") ? all : item)
                .toList();
        return Parts.fill(
                "% FROM (SELECT %) AS \"pista new\"(\"pista row\"), % WHERE pg_catalog.concat(\"pista row\", %) = ''",
                Parts.joined(results),
                newRows(body.subList(0, end)),
                List.of(target),
                onConflict(Parts.from(body, conflict + 1)));
    }

    /** The columns and their source, as a select list with its {@code FROM}. */
    private List<Part> newRows(List<Part> clause) {
        boolean listed =
                Parts.at(clause, 0).isRound() && !Parts.isQuery(clause.get(0).inside());
        List<Part> source = Parts.from(clause, listed ? 1 : 0);
        String label = Parts.at(source, 0).is("overriding")
                ? "insert " + Parts.at(source, 1).keyword()
                : "insert";
        source = Parts.unwrapped(Parts.from(source, label.equals("insert") ? 0 : 3));
        List<List<Part>> columns = listed
                ? Parts.split(clause.get(0).inside(), ",")
                : vocabulary.futureColumns(target.name()).stream()
                        .map(column -> List.<Part>of(Word.name(column.name())))
                        .toList();
        List<List<Part>> shown = new ArrayList<>();
        if (Parts.at(source, 0).is("values") || Parts.at(source, 0).is("default")) {
            source.stream()
                    .filter(Part::isRound)
                    .forEach(row -> assign(columns, Parts.split(row.inside(), ","), shown));
            return show(label, shown);
        }
        int count = listed
                ? columns.size()
                : SelectList.of(source, List.of(), vocabulary::futureColumns)
                        .map(List::size)
                        .orElse(columns.size());
        columns.stream().limit(count).forEach(column -> shown.add(name(column)));
        shown.add(List.of(new Verbatim("\"pista source\"")));
        return Parts.fill("% FROM (%) AS \"pista source\"", show(label, shown), withTypedConstants(source, columns));
    }

    /** A bare constant in the select list takes the type of its column. */
    private List<Part> withTypedConstants(List<Part> select, List<List<Part>> columns) {
        if (!Parts.at(select, 0).is("select")
                || Parts.find(select, 0, "union", "intersect", "except") < select.size()) {
            return select;
        }
        List<List<Part>> items =
                new ArrayList<>(Parts.split(select.subList(SelectList.start(select), SelectList.end(select)), ","));
        for (int i = 0; i < Math.min(items.size(), columns.size()); i++) {
            List<Part> value = SelectList.item(items.get(i)).value();
            if ((Parts.at(value, 0) instanceof Text || Parts.at(value, 0).is("null"))
                    && (value.size() == 1 || (value.size() == 2 && value.get(1) instanceof Cast))) {
                items.set(i, typed(columns.get(i), value));
            }
        }
        return Stream.of(
                        select.subList(0, SelectList.start(select)),
                        Parts.joined(items),
                        Parts.from(select, SelectList.end(select)))
                .flatMap(List::stream)
                .toList();
    }

    private List<Part> onConflict(List<Part> clause) {
        int action = Parts.find(clause, 0, "do");
        List<Part> arbiter = clause.subList(0, action);
        List<List<Part>> shown = new ArrayList<>();
        if (Parts.at(arbiter, 0).isRound()) {
            shown.addAll(Parts.split(arbiter.get(0).inside(), ","));
            shown.add(condition(Parts.from(arbiter, 2)));
        } else {
            shown.add(name(arbiter));
        }
        if (Parts.at(clause, action + 1).is("update")) {
            int where = Parts.find(clause, action, "where");
            List<List<Part>> changes = assignments(Parts.from(clause.subList(0, where), action + 3));
            changes.add(condition(Parts.from(clause, where + 1)));
            Relation excluded = new Relation(target.name(), target.known(), true, false, "excluded");
            shown.add(Parts.fill("(SELECT % FROM %)", show("update", changes), List.of(excluded)));
        }
        return show(clause.isEmpty() ? "fail" : "conflict", shown);
    }

    private List<Part> mergeAction(List<Part> clause) {
        int then = Parts.find(clause, 0, "then");
        int and = Math.min(Parts.find(clause, 0, "and"), then);
        List<Part> action = Parts.from(clause, then + 1);
        List<List<Part>> shown =
                Parts.at(action, 0).is("update") ? assignments(Parts.from(action, 2)) : new ArrayList<>();
        if (Parts.at(action, 0).is("insert")) {
            shown.add(newRows(Parts.from(action, 1)));
        }
        shown.add(condition(Parts.from(clause.subList(0, then), and + 1)));
        boolean bySource = Parts.at(clause, 3).is("source");
        return show(
                Parts.at(clause, 0).keyword()
                        + (bySource ? " by source " : " ")
                        + Parts.at(action, 0).keyword(),
                shown);
    }

    private List<List<Part>> assignments(List<Part> list) {
        List<List<Part>> shown = new ArrayList<>();
        for (List<Part> assignment : Parts.split(list, ",")) {
            int equals = Parts.find(assignment, 0, "=");
            List<Part> column = assignment.subList(0, equals);
            List<Part> value = Parts.from(assignment, equals + 1);
            if (!Parts.at(column, 0).isRound()) {
                assign(List.of(column), List.of(value), shown);
            } else if (Parts.isQuery(value)) {
                shown.add(name(column.get(0).inside()));
                shown.add(Parts.rows(value));
            } else {
                assign(
                        Parts.split(column.get(0).inside(), ","),
                        Parts.split(Parts.at(value, value.size() - 1).inside(), ","),
                        shown);
            }
        }
        return shown;
    }

    private void assign(List<List<Part>> columns, List<List<Part>> values, List<List<Part>> shown) {
        for (int i = 0; i < values.size(); i++) {
            List<Part> column = i < columns.size() ? columns.get(i) : List.of();
            shown.add(name(column));
            column.stream().filter(Group.class::isInstance).forEach(subscript -> shown.add(subscript.inside()));
            shown.add(
                    Parts.at(values.get(i), 0).is("default")
                            ? List.of(new Text("default"))
                            : typed(column, values.get(i)));
        }
    }

    private List<Part> typed(List<Part> column, List<Part> value) {
        TypeRef type =
                Parts.at(column, 0) instanceof Word name ? vocabulary.columnType(target.name(), name.value()) : null;
        if (type == null || column.stream().anyMatch(part -> part.is("."))) {
            return Parts.cast(value, TypeRef.TEXT);
        }
        boolean element = column.size() > 1
                && !Parts.any(column, (level, i) -> level.get(i).is(":"));
        return Parts.cast(value, (element ? type.element() : type).withoutModifier());
    }

    private static List<Part> condition(List<Part> condition) {
        return condition.isEmpty() ? List.of(new Text("always")) : List.of(Group.round(condition));
    }

    private static List<Part> name(List<Part> words) {
        return List.of(new Text(Parts.all(words, Word.class).stream()
                .map(word -> quote(word.value()))
                .collect(joining(" "))));
    }

    /** A call that takes values of any type, and that the planner leaves alone. */
    private static List<Part> show(String label, List<List<Part>> values) {
        List<List<Part>> all = new ArrayList<>(List.of(List.of(new Text(label))));
        all.addAll(values);
        return Parts.fill("pg_catalog.concat(pg_catalog.random(), %)", Parts.joined(all));
    }
}
