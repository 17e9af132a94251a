package dev.pista.engine.parse.draft;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.model.Column;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Renames;
import dev.pista.engine.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Gives a text the new name of a column or attribute. The columns of its result keep their names. */
final class RenamedColumns extends QueryText {
    RenamedColumns(Draft draft, String sql, Context context) {
        super(draft, sql, context);
    }

    /** The query with another name for one column of its result. */
    Expression withResultRenamed(String from, String to) {
        QueryScopes.Scope scope = scopes.result();
        for (QueryScopes.Item item : scope == null ? List.<QueryScopes.Item>of() : scope.items) {
            int last = item.end() - 1;
            List<String> starred = is(last, "*") ? expansion(item, requireNonNull(scope), from, from, to) : List.of();
            if (!starred.isEmpty()) {
                edits.put(item.start(), new Edit(item.end(), String.join(", ", starred)));
                return edited();
            } else if (is(last, ")") ? named(item.start(), from) && is(item.start() + 1, "(") : named(last, from)) {
                boolean isAlias = last > item.start() && tokens.get(last).isName() && !is(last - 1, ".", "::");
                replace(last, isAlias ? name(to) : written(last) + " AS " + name(to));
                for (int i = requireNonNull(scope).orderBy; i < tokens.size(); i++) {
                    if (named(i, from) && isWholeSortKey(i) && (isAlias || is(last, ")"))) {
                        replace(i, name(to));
                    }
                }
                return edited();
            }
        }
        throw unsure("which of its columns is " + quote(from));
    }

    void renameColumn(Renames renames, ObjectId column) {
        String from = column.name();
        String to = renames.apply(column).name();
        Predicate<QueryScopes.Source> isRenamed = source -> source.relation() != null
                && !renames.column(source.relation(), from).equals(from);
        for (QueryScopes.Scope scope : scopes.all()) {
            for (QueryScopes.Item item : scope.items) {
                boolean isStar = is(item.end() - 1, "*") && !isInside(item.start(), "exists");
                if (isStar && starred(item, scope).stream().anyMatch(isRenamed)) {
                    List<String> columns = expansion(item, scope, from, to, from);
                    if (columns.isEmpty()) {
                        throw unsure("which columns its * stands for");
                    }
                    edits.put(item.start(), new Edit(item.end(), String.join(", ", columns)));
                }
            }
            if (scope.sources.stream()
                    .anyMatch(source -> isRenamed.test(source)
                            && source.start() >= 0
                            && (is(source.start() - 1, "table")
                                    || tokens.stream().anyMatch(token -> token.is("natural"))))) {
                throw unsure("which columns it reads");
            }
        }
        boolean isAttribute = draft.find(ObjectId.of(Kind.TYPE, column.parentName())) != null;
        for (int i = 0; i < tokens.size(); i++) {
            if (!named(i, from) || !mayBeColumn(i)) {
                continue;
            }
            boolean isField = is(i - 1, ".") && is(i - 2, ")");
            if (isField
                    ? isAttribute && isFieldOf(i, column.parentName())
                    : owner(i).filter(isRenamed).isPresent()) {
                int start = isField
                        ? opening(i - 2)
                        : is(i - 3, ".") && is(i - 1, ".") ? i - 4 : is(i - 1, ".") ? i - 2 : i;
                if (isInside(i, "using") && scopes.at(i).sources.stream().anyMatch(source -> source.start() >= 0)) {
                    throw unsure("how to write its USING");
                }
                // A column of the result keeps its name.
                replace(i, name(to) + (isWholeItem(start, i) ? " AS " + name(from) : ""));
            }
        }
    }

    private boolean isFieldOf(int at, Name type) {
        return typeOf(at - 3).map(found -> base(found).equals(type)).orElse(true);
    }

    /** The columns that a star stands for, one of them read and shown under the given names; none if they are not known. */
    private List<String> expansion(
            QueryScopes.Item item, QueryScopes.Scope scope, String column, String read, String shown) {
        List<String> columns = new ArrayList<>();
        int found = 0;
        for (QueryScopes.Source source : starred(item, scope)) {
            if (!(table(source) instanceof Table table)
                    || (!is(item.end() - 2, ".") && tokens.stream().anyMatch(token -> token.is("using")))) {
                return List.of();
            }
            for (Column each : table.columns()) {
                boolean isIt = each.name().equals(column);
                found += isIt ? 1 : 0;
                columns.add(
                        name(source.label()) + "." + (isIt ? name(read) + " AS " + name(shown) : name(each.name())));
            }
        }
        return found == 1 ? columns : List.of();
    }
}
