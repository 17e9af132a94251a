package dev.pista.engine.source.read;

import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.syntax.Node;
import java.util.ArrayList;
import java.util.List;

/** Tells an expression that only casts a column from one that computes something. */
final class CastReader {
    private CastReader() {}

    static Directive.RetypeUsing using(StatementScope in, Expression expression) {
        List<TypeRef> types = new ArrayList<>();
        Node value = expression.syntax().root().unwrapped();
        while (value instanceof Node.Cast || value instanceof Node.Collate) {
            if (value instanceof Node.Cast cast) {
                TypeRef type = cast.isTypedConstant()
                        ? null
                        : in.type(expression.syntax().text(cast.type()));
                if (type == null) {
                    return new Directive.RetypeUsing(expression, null);
                }
                types.add(0, type);
            }
            value = value.children().get(0).unwrapped();
        }
        return new Directive.RetypeUsing(
                expression,
                value instanceof Node.Column column && !column.isStar()
                        ? new Directive.CastChain(column.name().name(), List.copyOf(types))
                        : null);
    }
}
