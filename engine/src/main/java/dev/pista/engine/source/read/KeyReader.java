package dev.pista.engine.source.read;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.KeyNames;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.grammar.SqlParser.IncludeContext;
import dev.pista.engine.text.grammar.SqlParser.IndexKeyContext;
import dev.pista.engine.text.grammar.SqlParser.KeyExpressionContext;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Reads the keys of an index, an exclusion constraint or a partitioning, and collects the names in them. */
final class KeyReader {
    private final StatementScope in;
    private final List<String> nameParts = new ArrayList<>();
    private final Set<String> columns = new LinkedHashSet<>();

    KeyReader(StatementScope in) {
        this.in = in;
    }

    /** What the keys and included columns so far contribute to a generated name. */
    List<String> nameParts() {
        return KeyNames.distinct(nameParts);
    }

    /** The columns that have been named so far. */
    List<String> columns() {
        return List.copyOf(columns);
    }

    List<IndexKey> keys(List<IndexKeyContext> nodes) {
        List<IndexKey> keys = new ArrayList<>();
        nodes.forEach(node -> keys.add(key(node)));
        return keys;
    }

    List<String> plainColumns(List<String> names) {
        nameParts.addAll(names);
        columns.addAll(names);
        return names;
    }

    List<String> include(@Nullable IncludeContext node) {
        return node == null ? List.of() : plainColumns(in.source().names(node.names()));
    }

    @Nullable
    Expression predicate(@Nullable ParserRuleContext node) {
        Expression predicate = in.source().optionalExpression(node);
        if (predicate != null) {
            columns.addAll(predicate.columns());
        }
        return predicate;
    }

    Expression expression(KeyExpressionContext node) {
        return expression(Source.from(node), Source.to(node));
    }

    private IndexKey key(IndexKeyContext node) {
        int from = Source.from(node.keyExpression());
        int to = Source.to(node.keyExpression());
        Name collation =
                node.collate() == null ? null : in.written(node.collate().qualifiedName());
        // PostgreSQL moves a collation that covers the whole expression to the key.
        List<Token> all = in.source().tokens(from, to);
        List<Token> inside = Tokens.unwrapped(all);
        int collate = closingCollate(inside);
        if (collate > 0) {
            Token last = inside.get(inside.size() - 1);
            Name inner = new Name(
                    inside.size() - collate == 4 ? inside.get(collate + 1).value() : "", last.value());
            collation = collation != null ? collation : inner;
            from += (all.size() - inside.size()) / 2;
            to = from + collate;
        }
        boolean descending = node.DESC() != null;
        return new IndexKey(
                expression(from, to),
                choice(Kind.COLLATION, collation),
                choice(Kind.OPERATOR_CLASS, node.operatorClass == null ? null : in.written(node.operatorClass)),
                OptionReader.options(in.source(), node.optionList()),
                descending,
                node.FIRST() != null || (descending && node.LAST() == null));
    }

    /** Where {@code COLLATE} follows a single operand and ends the expression; otherwise -1. */
    private static int closingCollate(List<Token> tokens) {
        for (int index : new int[] {tokens.size() - 2, tokens.size() - 4}) {
            if (index > 0
                    && tokens.get(index).is("collate")
                    && (index == tokens.size() - 2 || tokens.get(index + 2).is("."))) {
                List<Token> operand = tokens.subList(0, index);
                boolean single = index == 1
                        || Tokens.isEnclosed(operand, 0)
                        || (operand.get(0).isName() && Tokens.isEnclosed(operand, 1));
                return single ? index : -1;
            }
        }
        return -1;
    }

    private Expression expression(int from, int to) {
        List<Token> all = in.source().tokens(from, to);
        List<Token> tokens = Tokens.unwrapped(all);
        Token last = tokens.isEmpty() ? null : tokens.get(tokens.size() - 1);
        boolean qualified =
                tokens.size() == 3 && tokens.get(0).isName() && tokens.get(1).is(".");
        if (last != null
                && last.isName()
                && (tokens.size() == 1 || qualified)
                && !(last.type() == Token.Type.WORD && Keywords.isReserved(last.value()))) {
            plainColumns(List.of(last.value()));
            return Expression.column(last.value());
        }

        int parentheses = (all.size() - tokens.size()) / 2;
        if (tokens.isEmpty()) {
            throw in.source().syntaxError(from + parentheses, "");
        }
        Expression key = in.source().expression(from + parentheses, to - parentheses);
        nameParts.add(KeyNames.of(key));
        columns.addAll(key.columns());
        return key;
    }

    private IndexKey.Choice choice(Kind kind, @Nullable Name written) {
        return written == null ? IndexKey.Choice.DEFAULT : new IndexKey.Choice(in.resolve(kind, written), true);
    }
}
