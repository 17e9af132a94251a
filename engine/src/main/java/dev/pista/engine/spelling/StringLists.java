package dev.pista.engine.spelling;

import dev.pista.engine.model.Column;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A short cut for the commonest check of all, {@code state IN ('new', 'done')}. It writes the declared text as the
 * server would store it, which takes a tenth of the time of parsing both.
 */
final class StringLists {
    private static final int FIRST_ITEM = 3;

    private StringLists() {}

    /** Whether the two texts are surely the same. That holds only while nothing is renamed. */
    static boolean match(Question question, Vocabulary vocabulary) {
        return question instanceof Question.RowExpression row
                && row.current().sql().contains(" = ANY (")
                && row.current().sql().equals(stored(row, vocabulary));
    }

    /** Null unless it is a column of {@code text} or {@code varchar} in a list of two or more plain strings. */
    private static @Nullable String stored(Question.RowExpression row, Vocabulary vocabulary) {
        String sql = row.declared().sql();
        List<Token> tokens = Tokens.of(sql);
        if (tokens.size() < FIRST_ITEM + 4
                || tokens.size() % 2 == 0
                || !tokens.get(1).is("in")
                || !tokens.get(2).is("(")) {
            return null;
        }
        Token name = tokens.get(0);
        String column = Quoting.quoteLikeServer(name.value());
        // A bare keyword, such as user, is no column.
        boolean isColumn = name.type() == Token.Type.QUOTED_NAME || (name.isName() && column.equals(name.value()));
        TypeRef type = isColumn && vocabulary.futureRelation(row.relation()) instanceof Table table
                ? table.column(name.value()).map(Column::type).orElse(null)
                : null;
        if (type == null || !(type.isBuiltIn("text") || type.isBuiltIn("character varying"))) {
            return null;
        }
        StringJoiner array = new StringJoiner(", ", "ARRAY[", "]");
        for (int i = FIRST_ITEM; i < tokens.size(); i += 2) {
            Token item = tokens.get(i);
            if (item.type() != Token.Type.STRING
                    || sql.charAt(item.start()) != '\''
                    || !tokens.get(i + 1).is(i + 2 < tokens.size() ? "," : ")")) {
                return null;
            }
            array.add(Quoting.literal(item.value()) + "::" + type.name().name());
        }
        return type.isBuiltIn("text")
                ? "(" + column + " = ANY (" + array + "))"
                : "((" + column + ")::text = ANY ((" + array + ")::text[]))";
    }
}
