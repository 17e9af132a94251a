package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Quoting;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The views whose columns the catalog does not know as the plan will leave them. Their declared query stands in for them. */
final class ChangedViews {
    /** A view that is read twice is written out twice, so a deep stack of them must be cut short. */
    private static final int MAX_SQL_LENGTH = 200_000;

    private static final int MAX_DEPTH = 20;

    private record Key(Name view, ProbeMethod reading) {}

    private final VisibleObjects vocabulary;
    private final List<String> searchPath;
    private final Map<Name, List<String>> changed = new HashMap<>();
    private final Map<Key, Optional<String>> queries = new HashMap<>();
    private final Set<Name> open = new HashSet<>();

    /** The path is the one that new views are read under, since no question tells theirs. */
    ChangedViews(VisibleObjects vocabulary, List<String> searchPath) {
        this.vocabulary = vocabulary;
        this.searchPath = searchPath;
    }

    /** Whether this is news. */
    boolean add(Question.ViewQuery question) {
        queries.clear();
        return changed.put(question.declared().name(), question.searchPath()) == null;
    }

    boolean isChanged(Name relation) {
        return changed.containsKey(relation) || vocabulary.isNew(ObjectId.of(Kind.VIEW, relation));
    }

    /** A subquery with the view's columns; empty for any other relation. */
    Optional<String> query(Name relation, ProbeMethod reading) {
        if (!isChanged(relation) || !(vocabulary.futureRelation(relation) instanceof View view)) {
            return Optional.empty();
        }
        Key key = new Key(relation, reading);
        if (!queries.containsKey(key) && open.size() < MAX_DEPTH && open.add(relation)) {
            queries.put(key, write(view, reading).filter(sql -> sql.length() < MAX_SQL_LENGTH));
            open.remove(relation);
        }
        return queries.getOrDefault(key, Optional.empty());
    }

    private Optional<String> write(View view, ProbeMethod reading) {
        List<String> path = changed.getOrDefault(view.name(), searchPath);
        return PartReader.read(view.query(), new Names(vocabulary, path, true)).map(parts -> {
            TextPair alone = new TextPair(new Question.ViewQuery(view, view, path), List.of(), parts, null);
            List<Part> query = withoutNewEnumValues(
                    reading.isDisguised() ? CallStandIns.replace(parts, vocabulary) : parts, vocabulary);
            String sql = new StandIns(alone, vocabulary, this).sql(query, reading);
            String names = view.columnNames().isEmpty() ? "" : "(" + Quoting.quoteAll(view.columnNames()) + ")";
            return "(WITH " + quote(view.name().name()) + names + " AS MATERIALIZED (" + sql + ") TABLE "
                    + quote(view.name().name()) + ")";
        });
    }

    /** For a query's columns, {@code NULL} does as well as a value that the server does not know yet. */
    static List<Part> withoutNewEnumValues(List<Part> query, VisibleObjects vocabulary) {
        Set<String> values = vocabulary.newEnumValues();
        return Parts.replace(
                query,
                (level, i) -> List.of(
                        level.get(i) instanceof Text text && values.contains(text.value())
                                ? Word.keyword("null")
                                : level.get(i)));
    }
}
