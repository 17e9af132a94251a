package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells which column a name means, in the texts that are simple enough to leave no doubt: those with one scope. */
final class ColumnScope {
    private static final Set<String> MERGE_COLUMNS = Set.of("using", "natural", "with");

    private final Map<String, List<Attribute>> columnsByLabel;
    private final Set<String> aliases;

    private ColumnScope(Map<String, List<Attribute>> columnsByLabel, Set<String> aliases) {
        this.columnsByLabel = columnsByLabel;
        this.aliases = aliases;
    }

    static ColumnScope of(List<Part> text, Question question, VisibleObjects vocabulary) {
        Map<String, List<Attribute>> columns = new HashMap<>();
        if (question instanceof Question.ViewQuery) {
            return ofQuery(text, vocabulary::futureColumns);
        } else if (Parts.any(text, (level, i) -> level.get(i).is("select") || level.get(i) instanceof Relation)) {
            return new ColumnScope(Map.of(), Set.of());
        } else if (question instanceof Question.RowExpression row) {
            columns.put(row.relation().name(), vocabulary.futureColumns(row.relation()));
        } else if (question instanceof Question.Condition condition) {
            columns.put("new", vocabulary.futureColumns(condition.relation()));
            columns.put("old", vocabulary.futureColumns(condition.relation()));
        } else if (question instanceof Question.DomainCheck check) {
            columns.put("", List.of(new Attribute("value", check.base(), null)));
        }
        return new ColumnScope(columns, Set.of());
    }

    /** The scope of a single {@code SELECT} from tables of the schema. */
    static ColumnScope ofQuery(List<Part> query, Function<Name, List<Attribute>> columnsOf) {
        Map<String, List<Attribute>> columns = new LinkedHashMap<>();
        int from = Parts.find(query, 0, "from");
        List<Part> sources =
                query.subList(Math.min(from + 1, query.size()), Parts.find(query, from, Parts.LATER_CLAUSES));
        boolean simple = Parts.all(query, Word.class).stream()
                                .filter(word -> word.is("select"))
                                .count()
                        == 1
                && !Parts.any(query, (level, i) -> MERGE_COLUMNS.contains(Parts.keywordAt(level, i)))
                && collect(sources, columnsOf, columns);
        return new ColumnScope(simple ? columns : Map.of(), aliases(query.subList(0, from)));
    }

    /** The columns of each relation in order; empty if the text has no single scope. */
    Map<String, List<Attribute>> relations() {
        return columnsByLabel;
    }

    Term column(@Nullable String qualifier, String name) {
        List<Term> found = new ArrayList<>();
        columnsByLabel.forEach((label, columns) -> {
            if (qualifier == null ? !aliases.contains(name) : qualifier.equals(label)) {
                for (Attribute column : columns) {
                    if (column.name().equals(name)) {
                        found.add(new Term.Plain(quote(label) + "." + quote(name), column.type()));
                    }
                }
            }
        });
        return found.size() == 1
                ? found.get(0)
                : new Term.Plain((qualifier == null ? "" : quote(qualifier) + ".") + quote(name), null);
    }

    private static boolean collect(
            List<Part> sources, Function<Name, List<Attribute>> columnsOf, Map<String, List<Attribute>> columns) {
        for (int i = 0; i < sources.size(); i++) {
            if (i > 0 && !sources.get(i - 1).is(",") && !sources.get(i - 1).is("join")) {
                continue;
            }
            Part source = sources.get(i);
            Part after = Parts.at(sources, i + 1);
            if (after.isRound() || after.isName() || after.is("as")) {
                return false;
            } else if (source instanceof Relation relation
                    && !columnsOf.apply(relation.name()).isEmpty()) {
                columns.put(relation.label(), columnsOf.apply(relation.name()));
            } else if (!source.isRound() || !collect(source.inside(), columnsOf, columns)) {
                return false;
            }
        }
        return true;
    }

    /** In {@code ORDER BY}, a result column's name comes before a table's column. */
    private static Set<String> aliases(List<Part> selectList) {
        Set<String> aliases = new HashSet<>();
        for (List<Part> item : Parts.split(Parts.from(selectList, 1), ",")) {
            SelectList.Item read = SelectList.item(item);
            boolean ownName = Parts.at(read.value(), read.value().size() - 1) instanceof Word last
                    && last.value().equals(read.name())
                    && (read.value().size() == 1
                            || (read.value().size() == 3 && read.value().get(1).is(".")));
            if (!ownName) {
                aliases.add(read.name());
            }
        }
        return aliases;
    }
}
