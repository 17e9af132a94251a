package dev.pista.engine.text.syntax;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node.Bound;
import dev.pista.engine.text.syntax.Node.Column;
import dev.pista.engine.text.syntax.Node.Dynamic;
import dev.pista.engine.text.syntax.Node.Opaque;
import dev.pista.engine.text.syntax.Node.Relation;
import dev.pista.engine.text.syntax.Node.Strategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a whole text, and finds the expressions and queries in whatever the other parsers do not know. */
final class Parser {
    /** PL/pgSQL's own words. None of them is reserved in SQL, so they would read as columns or calls. */
    private static final Set<String> PROCEDURAL = Keywords.words("""
            begin case if elsif elseif while loop foreach reverse return next query raise debug log info notice
            warning exception assert exit continue open close move get diagnostics strict call others""");

    final ExpressionParser expressions;
    final CallParser calls;
    final QueryParser queries;
    private final Cursor in;
    private final boolean procedural;
    private boolean declaring;

    Parser(List<Token> tokens, boolean procedural) {
        this.procedural = procedural;
        in = new Cursor(tokens);
        expressions = new ExpressionParser(in, this);
        calls = new CallParser(in, this);
        queries = new QueryParser(in, this);
    }

    Node text() {
        List<Node> nodes = new ArrayList<>();
        if (in.is("for", "values") && in.peek(3).is("(")) {
            nodes.add(bound());
        } else {
            in.take("begin", "atomic");
        }
        while (!in.atEnd()) {
            if (isReturn()) {
                in.skip();
            } else if (!procedural || !readProcedural(nodes)) {
                readAny(nodes);
            }
        }
        boolean whole = nodes.size() == 1 && nodes.get(0).tokens().size() == in.at;
        return whole ? nodes.get(0) : new Opaque(in.since(0), nodes);
    }

    /** Reads a query or an expression, or else passes one token. */
    void readAny(List<Node> found) {
        int start = in.at;
        Node node = queries.startsHere() ? queries.query() : expressions.expression();
        if (node != null) {
            found.add(node);
        } else if (in.at == start) {
            in.skip();
        }
    }

    /** What can be found up to the end of the brackets. */
    List<Node> rest() {
        List<Node> found = new ArrayList<>();
        while (!in.atEnd()) {
            readAny(found);
        }
        return found;
    }

    /** One piece of syntax that is not known. */
    Node unknown() {
        int start = in.at;
        List<Node> found = new ArrayList<>();
        readAny(found);
        return new Opaque(in.since(start), found);
    }

    /** Reads what the next brackets hold. What the reader leaves over becomes one opaque node. */
    List<Node> enclosed(Supplier<List<Node>> reader) {
        return in.inside(() -> {
            List<Node> nodes = new ArrayList<>(reader.get());
            if (!in.atEnd()) {
                int start = in.at;
                List<Node> rest = rest();
                nodes.add(new Opaque(in.since(start), rest));
            }
            return nodes;
        });
    }

    <T> List<T> commaList(Supplier<@Nullable T> reader) {
        List<T> items = new ArrayList<>();
        do {
            T item = reader.get();
            if (item != null) {
                items.add(item);
            }
        } while (in.take(","));
        return items;
    }

    /** Whether the next word, which is no alias here, ends the query of a PL/pgSQL loop. */
    boolean endsQuery() {
        return procedural && in.is("loop");
    }

    /** A column may have that name too. */
    private boolean isReturn() {
        if (!in.is("return")) {
            return false;
        }
        boolean first = in.at == 0 || in.peek(-1).is(";") || in.peek(-1).is("atomic");
        Token next = in.peek(1);
        boolean operator = (next.type() == Token.Type.SYMBOL && !next.is("(") && !next.is("-"))
                || Set.of("is", "in", "between", "and", "or", "like", "collate").contains(in.word(1));
        return first && !operator;
    }

    private Node bound() {
        in.take("for", "values");
        Token word = in.skip();
        Strategy strategy = word.is("in") ? Strategy.LIST : word.is("from") ? Strategy.RANGE : Strategy.HASH;
        List<Node> values = strategy == Strategy.HASH ? in.inside(List::of) : enclosed(expressions::list);
        List<Node> upper = in.is("to", "(") && in.take("to") ? enclosed(expressions::list) : List.of();
        return new Bound(in.since(0), strategy, values, upper);
    }

    private boolean readProcedural(List<Node> found) {
        int start = in.at;
        declaring = in.is("declare") || (declaring && !in.is("begin"));
        if (declaring && (in.take("declare") || in.take(";"))) {
            declaration(found);
        } else if (in.is("perform")) {
            found.add(queries.query());
        } else if (in.take("execute")) {
            List<Node> text = Stream.ofNullable(expressions.expression()).toList();
            found.add(new Dynamic(in.since(start), text));
        } else {
            boolean assigned = in.peek(1).is(":=") || in.peek(1).is(".");
            return !assigned && in.takeAny(PROCEDURAL);
        }
        return true;
    }

    /** A variable and its type, which may be that of a table or of one of its columns. */
    private void declaration(List<Node> found) {
        if (!in.isName(0) || in.is("begin") || in.is("declare")) {
            return;
        }
        in.skip();
        in.take("constant");
        int start = in.at;
        Node.Type type = in.takeAny(Set.of("cursor", "alias", "scroll", "no")) ? null : TypeParser.read(in);
        QualifiedName name = type == null ? null : type.written();
        if (name != null && in.take("%", "rowtype")) {
            found.add(new Relation(in.since(start), name, false, null));
        } else if (name != null && in.take("%", "type")) {
            found.add(new Column(in.since(start), name));
        } else if (type != null) {
            found.add(type);
        }
    }
}
