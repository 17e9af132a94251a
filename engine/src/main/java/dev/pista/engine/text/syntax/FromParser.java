package dev.pista.engine.text.syntax;

import dev.pista.engine.text.syntax.Node.Alias;
import dev.pista.engine.text.syntax.Node.Derived;
import dev.pista.engine.text.syntax.Node.Join;
import dev.pista.engine.text.syntax.Node.Opaque;
import dev.pista.engine.text.syntax.Node.Operation;
import dev.pista.engine.text.syntax.Node.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a statement reads or writes. No other code decides where the name of a relation stands. */
final class FromParser {
    private static final Set<String> JOIN_WORDS =
            Set.of("natural", "cross", "inner", "left", "right", "full", "outer", "join");

    private final Cursor in;
    private final Parser parser;

    FromParser(Cursor in, Parser parser) {
        this.in = in;
        this.parser = parser;
    }

    List<Node> list() {
        return parser.commaList(this::joined);
    }

    /** Null unless a name comes next. */
    @Nullable
    Node relation(boolean aliasNeedsAs) {
        int start = in.at;
        boolean only = in.take("only");
        boolean enclosed = only && in.is("(") && in.isName(1);
        if (!enclosed && !in.isName(0)) {
            return null;
        }
        QualifiedName name = enclosed ? in.inside(in::name) : in.name();
        in.take("*");
        Alias alias = aliasNeedsAs ? (in.is("as") && in.isName(1) ? bareAlias() : null) : alias();
        return new Relation(in.since(start), name, only, alias);
    }

    /** The parentheses after the alias of {@code INSERT} hold the columns that it assigns. */
    private Alias bareAlias() {
        in.at += 2;
        return new Alias(in.since(in.at - 2), in.peek(-1).value(), List.of(), List.of());
    }

    @Nullable
    Alias alias() {
        int start = in.at;
        boolean as = (in.isName(1) || in.peek(1).is("(")) && in.take("as");
        if (!as && (!in.isName(0) || in.is("set") || parser.endsQuery())) {
            return null;
        }
        String name = in.isName(0) ? in.skip().value() : "";
        List<Node> types = new ArrayList<>();
        List<String> columns = !in.is("(")
                ? List.of()
                : in.inside(() -> parser.commaList(() -> {
                    String column = in.peek(0).isName() ? in.skip().value() : null;
                    Optional.ofNullable(TypeParser.read(in)).ifPresent(types::add);
                    while (!in.atEnd() && !in.is(",")) {
                        in.skip();
                    }
                    return column;
                }));
        return new Alias(in.since(start), name, columns, types);
    }

    private @Nullable Node joined() {
        return in.nested(() -> {
            int start = in.at;
            Node left = source();
            while (left != null && JOIN_WORDS.contains(in.word(0))) {
                left = join(start, left);
            }
            return left;
        });
    }

    private Node join(int start, Node left) {
        boolean natural = in.is("natural");
        boolean unconditional = natural || in.is("cross");
        while (!in.take("join") && in.takeAny(JOIN_WORDS)) {
            // The kind of join has no bearing on names.
        }
        Node right = unconditional ? source() : joined();
        if (right == null) {
            return new Opaque(in.since(start), List.of(left));
        }
        boolean using = !unconditional && in.is("using", "(") && in.take("using");
        List<Node> condition = using
                ? parser.enclosed(parser.expressions::list)
                : Stream.ofNullable(!unconditional && in.take("on") ? parser.expressions.expression() : null)
                        .toList();
        if (using && in.isName(1) && in.take("as")) {
            in.skip();
        }
        return new Join(in.since(start), left, right, natural, using, condition);
    }

    private @Nullable Node source() {
        int start = in.at;
        boolean lateral = in.take("lateral");
        int first = in.at;
        Node source;
        if (in.is("(") && !parser.queries.startsAt(1)) {
            List<Node> joins = parser.enclosed(this::list);
            source = new Operation(in.since(first), joins.size() == 1 ? "()" : "row", null, joins);
        } else if (in.is("(")) {
            source = parser.expressions.parenthesized();
        } else if (in.is("rows", "from", "(") && in.take("rows", "from")) {
            List<Node> calls = parser.enclosed(this::list);
            source = new Operation(in.since(first), "rows from", null, calls);
        } else if (in.is("only") || (in.isName(0) && !isCall())) {
            Node relation = relation(false);
            skipSample();
            return relation;
        } else {
            source = parser.expressions.expression();
        }
        if (source == null) {
            return null;
        }
        in.take("with", "ordinality");
        Alias alias = alias();
        // A function sees the relations to its left whether or not it says so.
        return new Derived(in.since(start), source, lateral || !source.is("()"), alias);
    }

    private boolean isCall() {
        int offset = 1;
        while (in.peek(offset).is(".")) {
            offset += 2;
        }
        return in.peek(offset).is("(");
    }

    private void skipSample() {
        if (in.isName(1) && in.take("tablesample")) {
            in.name();
            while (in.is("(") || in.is("repeatable")) {
                in.skip();
            }
        }
    }
}
