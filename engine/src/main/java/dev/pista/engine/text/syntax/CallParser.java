package dev.pista.engine.text.syntax;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.syntax.Node.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the arguments and clauses of a call, those of the functions that have keywords of their own included. */
final class CallParser {
    private static final Set<String> BEFORE_ARGUMENT = Keywords.words("""
            , ; : distinct all variadic both leading trailing from for in placing similar escape default""");

    /** These introduce an argument too, but may as well be one. */
    private static final Set<String> BETWEEN_ARGUMENTS = Set.of("value", "passing");

    /** How many words a function has ahead of its first argument. */
    private static final Map<String, Integer> LEADING_WORDS =
            Map.of("extract", 1, "xmlparse", 1, "xmlserialize", 1, "xmlelement", 2, "xmlpi", 2);

    private static final Set<String> ONE_ARGUMENT = Set.of("normalize", "xmlroot");
    private static final Set<String> FRAME_WORDS = Keywords.words("""
            rows range groups between unbounded preceding following and current row exclude group ties no others""");

    private final Cursor in;
    private final Parser parser;

    CallParser(Cursor in, Parser parser) {
        this.in = in;
        this.parser = parser;
    }

    /** The name has been read, and the parentheses come next. */
    Node call(int start, QualifiedName name) {
        List<Node> clauses = new ArrayList<>(0);
        List<Node> arguments = in.inside(() -> arguments(name.isKeyword() ? name.name() : "", clauses));
        if (in.is("within", "group", "(") && in.take("within", "group")) {
            clauses.addAll(window());
        }
        if (in.is("filter", "(") && in.take("filter")) {
            clauses.addAll(in.inside(parser::rest));
        }
        if (in.is("over", "(") && in.take("over")) {
            clauses.addAll(window());
        } else if (in.isName(1) && in.take("over")) {
            in.skip();
        }
        return new Call(in.since(start), name, arguments, clauses);
    }

    /** The expressions in the parentheses that define a window. */
    List<Node> window() {
        return in.inside(() -> {
            List<Node> found = new ArrayList<>();
            if (in.isName(0) && !in.is("partition", "by")) {
                in.skip();
            }
            while (!in.atEnd()) {
                if (in.take("partition", "by") || in.take("order", "by")) {
                    found.addAll(parser.expressions.list());
                } else if (!in.takeAny(FRAME_WORDS)) {
                    parser.readAny(found);
                }
            }
            return found;
        });
    }

    private List<Node> arguments(String keyword, List<Node> clauses) {
        List<Node> arguments = new ArrayList<>();
        if (parser.queries.startsHere() && !in.is("(")) {
            arguments.add(parser.queries.query());
        }
        for (int i = LEADING_WORDS.getOrDefault(keyword, 0); i > 0; i--) {
            in.skip();
        }
        boolean due = true;
        while (!in.atEnd() && !(ONE_ARGUMENT.contains(keyword) && in.is(",")) && (due || !in.is("columns"))) {
            if (in.takeAny(BEFORE_ARGUMENT) || (!due && in.takeAny(BETWEEN_ARGUMENTS))) {
                due = true;
                in.at += in.is("by", "ref") || in.is("by", "value") ? 2 : 0;
            } else if (in.peek(0).isName() && (in.peek(1).is("=>") || in.peek(1).is(":="))) {
                in.at += 2;
            } else if (in.take("order", "by")) {
                clauses.addAll(parser.expressions.list());
            } else if (in.take("returning")) {
                Optional.ofNullable(TypeParser.read(in)).ifPresent(clauses::add);
                due = false;
            } else if (due) {
                parser.readAny(clauses.isEmpty() ? arguments : clauses);
                due = false;
            } else {
                in.skip();
            }
        }
        return arguments;
    }
}
