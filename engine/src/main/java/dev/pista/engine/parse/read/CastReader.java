package dev.pista.engine.parse.read;

import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Hint;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.List;

/** Tells an expression that only casts a column from one that computes something. */
final class CastReader {
    private CastReader() {}

    static Hint.RetypeUsing using(StatementScope in, Expression expression) {
        List<TypeRef> types = new ArrayList<>();
        List<Token> tokens = Tokens.of(expression.sql());
        while (true) {
            boolean function = tokens.size() > 2 && tokens.get(0).is("cast") && Tokens.isEnclosed(tokens, 1);
            if (Tokens.isEnclosed(tokens, 0)) {
                tokens = tokens.subList(1, tokens.size() - 1);
                continue;
            }
            int collate = Tokens.find(tokens, "collate", 0);
            if (collate < tokens.size()
                    && tokens.subList(collate + 1, tokens.size()).stream()
                            .allMatch(token -> token.isName() || token.is("."))
                    && tokens.size() - collate <= 4) {
                tokens = tokens.subList(0, collate);
                continue;
            }
            List<Token> inner = function ? tokens.subList(2, tokens.size() - 1) : tokens;
            List<List<Token>> parts = Tokens.split(inner, function ? "as" : "::");
            if (parts.size() < 2) {
                break;
            }
            List<Token> name = parts.get(parts.size() - 1);
            TypeRef type = name.isEmpty()
                    ? null
                    : in.type(expression
                            .sql()
                            .substring(
                                    name.get(0).start(),
                                    name.get(name.size() - 1).end()));
            if (type == null) {
                return new Hint.RetypeUsing(expression, null);
            }
            types.add(0, type);
            tokens = inner.subList(0, inner.size() - name.size() - 1);
        }
        boolean column =
                (tokens.size() == 1 || (tokens.size() == 3 && tokens.get(1).is(".")))
                        && tokens.get(tokens.size() - 1).isName();
        return new Hint.RetypeUsing(
                expression,
                column ? new Hint.CastChain(tokens.get(tokens.size() - 1).value(), List.copyOf(types)) : null);
    }
}
