package dev.pista.engine.diff.spelling;

import dev.pista.engine.diff.spelling.Part.Bracket;
import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Collate;
import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.Symbol;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads the result columns of a query from its select list, for when no server can say. */
final class SelectList {
    /** A result column, and the expression that it comes from. */
    record Item(String name, List<Part> value) {}

    private static final String UNNAMED = "?column?";
    private static final Set<String> BEFORE_OPERAND = Set.of("between", "zone", "escape", "over", "at");

    private SelectList() {}

    /** Empty if the query has no select list, or a {@code *} that the schema cannot expand. */
    static Optional<List<Item>> of(
            List<Part> query, List<String> columnNames, Function<Name, List<Attribute>> columnsOf) {
        List<Part> select = firstSelect(query);
        if (select.isEmpty()) {
            return Optional.empty();
        }
        List<Item> items = new ArrayList<>();
        for (List<Part> item : Parts.split(select.subList(start(select), end(select)), ",")) {
            if (!Parts.at(item, item.size() - 1).is("*")) {
                items.add(item(item));
            } else if (!expand(item, ColumnScope.ofQuery(select, columnsOf), items)
                    || select.size() < Parts.unwrapped(query).size()) {
                return Optional.empty();
            }
        }
        for (int i = 0; i < Math.min(columnNames.size(), items.size()); i++) {
            items.set(i, new Item(columnNames.get(i), items.get(i).value()));
        }
        return Optional.of(items);
    }

    /** Where the items of a {@code SELECT} start. */
    static int start(List<Part> select) {
        if (Parts.at(select, 1).is("distinct") && Parts.at(select, 2).is("on")) {
            return Math.min(4, select.size());
        }
        return Parts.at(select, 1).is("distinct") || Parts.at(select, 1).is("all") ? 2 : 1;
    }

    static int end(List<Part> select) {
        return Math.min(
                Parts.find(select, start(select), "from"), Parts.find(select, start(select), Parts.LATER_CLAUSES));
    }

    static Item item(List<Part> item) {
        int size = item.size();
        Part before = Parts.at(item, size - 2);
        if (size > 1 && item.get(size - 1) instanceof Word alias) {
            if (before.is("as")) {
                return new Item(alias.value(), item.subList(0, size - 2));
            }
            boolean afterValue = before instanceof Word
                    ? before.isName() && !BEFORE_OPERAND.contains(before.keyword())
                    : !(before instanceof Symbol);
            if (afterValue && alias.isName()) {
                return new Item(alias.value(), item.subList(0, size - 1));
            }
        }
        return new Item(impliedName(item), item);
    }

    private static List<Part> firstSelect(List<Part> query) {
        List<Part> inner = Parts.unwrapped(query);
        if (Parts.at(inner, 0).isRound()) {
            return firstSelect(inner.get(0).inside());
        }

        return Parts.from(inner, Parts.find(inner, 0, "select"));
    }

    private static boolean expand(List<Part> star, ColumnScope scope, List<Item> items) {
        int before = items.size();
        scope.relations().forEach((label, columns) -> {
            if (star.size() == 1
                    || (star.get(0) instanceof Word qualifier
                            && qualifier.value().equals(label))) {
                columns.forEach(column -> items.add(
                        new Item(column.name(), List.of(Word.name(label), new Symbol("."), Word.name(column.name())))));
            }
        });
        return items.size() > before;
    }

    /** The name that PostgreSQL gives to an item without an alias, in the common cases. */
    private static String impliedName(List<Part> item) {
        List<Part> value = Parts.unwrapped(item);
        Part last = Parts.at(value, value.size() - 1);
        if (Parts.isQuery(value)) {
            return of(value, List.of(), name -> List.of())
                    .flatMap(items -> items.stream().findFirst())
                    .map(Item::name)
                    .orElse(UNNAMED);
        }
        if (value.stream().anyMatch(part -> part instanceof Symbol && !part.is("."))) {
            return UNNAMED;
        }
        if (last instanceof Cast || last instanceof Collate) {
            String inner = impliedName(value.subList(0, value.size() - 1));
            return inner.equals(UNNAMED) && last instanceof Cast cast
                    ? cast.type().name().name()
                    : inner;
        }
        int start = Parts.at(value, 1).is(".") ? 2 : 0;
        Part first = Parts.at(value, start);
        if (first instanceof Call call) {
            return call.routine().name();
        } else if (first instanceof Group group && group.bracket() == Bracket.CASE) {
            return "case";
        }
        boolean named = value.size() == start + 1 || Parts.at(value, start + 1) instanceof Group;
        return named
                        && first instanceof Word word
                        && !Set.of("null", "true", "false").contains(word.keyword())
                ? word.value()
                : UNNAMED;
    }
}
