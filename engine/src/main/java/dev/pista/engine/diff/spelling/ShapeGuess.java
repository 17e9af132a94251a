package dev.pista.engine.diff.spelling;

import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Collate;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells from its select list whether a changed view keeps its columns. In doubt it does not, since a rebuild cannot fail. */
final class ShapeGuess {
    /** A result column. The type is null where the text does not show it. */
    private record Output(
            String name, String value, @Nullable TypeRef type, String collations) {}

    private static final Set<String> BEFORE_BRANCH = Set.of("union", "all", "intersect", "except");

    private ShapeGuess() {}

    static boolean keepsColumns(Question.ViewQuery view, TextPair pair, VisibleObjects vocabulary) {
        List<Output> before = outputs(pair.current(), view.current(), vocabulary::currentColumns);
        List<Output> after = outputs(pair.declared(), view.declared(), vocabulary::futureColumns);
        List<Attribute> known = view.current().columns();
        if (before.isEmpty() || after.size() < before.size() || (!known.isEmpty() && known.size() != before.size())) {
            return false;
        }
        boolean sameSources = sources(pair.current()).equals(sources(pair.declared()));
        for (int i = 0; i < before.size(); i++) {
            Output old = before.get(i);
            Output wanted = after.get(i);
            TypeRef type = known.isEmpty() ? old.type() : known.get(i).type();
            boolean sameType = (type != null && wanted.type() != null)
                    ? type.equals(wanted.type())
                    : sameSources && old.value().equals(wanted.value());
            if (!sameType
                    || !old.collations().equals(wanted.collations())
                    || !wanted.name()
                            .equals(known.isEmpty() ? old.name() : known.get(i).name())) {
                return false;
            }
        }
        return true;
    }

    private static List<Output> outputs(List<Part> text, View view, Function<Name, List<Attribute>> columnsOf) {
        List<Part> query = Parts.unwrapped(text);
        ColumnScope scope = ColumnScope.ofQuery(query, columnsOf);
        Canonical canonical = new Canonical(query, scope, true);
        boolean combined = Parts.find(query, 0, "union", "intersect", "except") < query.size();
        List<Output> outputs = new ArrayList<>();
        for (SelectList.Item item :
                SelectList.of(query, view.columnNames(), columnsOf).orElse(List.of())) {
            Term value = canonical.term(item.value());
            outputs.add(new Output(
                    item.name(), value.text(), combined ? null : type(value), collations(item.value(), scope)));
        }
        return outputs;
    }

    private static @Nullable TypeRef type(Term value) {
        if (value instanceof Term.Constant constant && constant.type() == null) {
            return constant.isString()
                    ? TypeRef.TEXT
                    : constant.sql().matches("-?\\d{1,9}") ? TypeRef.builtIn("integer") : null;
        }
        return value.type();
    }

    /** The collations that the value names, or takes from its columns. */
    private static String collations(List<Part> value, ColumnScope scope) {
        Set<String> words = Parts.words(value);
        Stream<Name> ofColumns = scope.relations().values().stream()
                .flatMap(List::stream)
                .filter(column -> words.contains(column.name()))
                .map(Attribute::collation)
                .filter(Objects::nonNull);
        return Stream.concat(Parts.all(value, Collate.class).stream().map(Collate::collation), ofColumns)
                .toList()
                .toString();
    }

    /** What gives an unchanged expression its type: the relations, and the select lists that it may read or be combined with. */
    private static List<String> sources(List<Part> text) {
        List<Part> query = Parts.unwrapped(text);
        Canonical canonical = new Canonical(query, ColumnScope.ofQuery(List.of(), name -> List.of()), true);
        List<String> sources = new ArrayList<>();
        int first = Parts.find(query, 0, "select");
        sources.add(canonical.text(query.subList(0, first)));
        boolean inFrom = false;
        for (int i = first + 1; i < query.size(); i++) {
            String word = Parts.keywordAt(query, i);
            inFrom = word.equals("from") || (inFrom && !Parts.LATER_CLAUSES.contains(word));
            if (word.equals("select")) {
                List<Part> select = Parts.from(query, i);
                sources.add(canonical.text(select.subList(0, SelectList.end(select))));
            } else if (inFrom || BEFORE_BRANCH.contains(query.get(i - 1).keyword())) {
                addSource(query.get(i), canonical, sources);
            }
        }
        return sources;
    }

    private static void addSource(Part part, Canonical canonical, List<String> sources) {
        if (part instanceof Relation || (part instanceof Call call && call.inFrom()) || Parts.isQuery(List.of(part))) {
            sources.add(canonical.text(part));
        } else {
            part.inside().forEach(inner -> addSource(inner, canonical, sources));
        }
    }
}
