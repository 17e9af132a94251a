package dev.pista.engine.schema.mapping;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives the constants of an enum in a text their new value. */
public final class RenamedValues extends QueryText {
    private final Name type;
    private final List<TypeRef> yields;

    /** The list has the types that the text's value, or its values, are converted to. */
    public RenamedValues(String sql, Context context, Name type, List<TypeRef> yields) {
        super(sql, context);
        this.type = type;
        this.yields = yields;
    }

    public List<TextEdit> edits(String from, String to) {
        Pattern element = Pattern.compile("(?<=[{,])\\s*(\"?)" + Pattern.quote(from) + "\\1\\s*(?=[,}])");
        String quoted = '"' + to.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        for (Node.Constant constant : all(Node.Constant.class)) {
            Token token = constant.token();
            Matcher elements = element.matcher(token.value());
            boolean isArray = token.value().startsWith("{") && elements.find();
            if (token.type() == Token.Type.STRING && (isArray || token.value().equals(from))) {
                Optional<Name> taken = takenAs(constant);
                if (taken.isEmpty() && seesEnum()) {
                    throw new Unclear("whether " + literal(token.value()) + " is a value of " + type);
                } else if (taken.equals(Optional.of(type))) {
                    replace(
                            token,
                            token,
                            literal(isArray ? elements.replaceAll(Matcher.quoteReplacement(quoted)) : to));
                }
            }
        }
        return edits;
    }

    /** The type that the server gives a constant there: by its cast, by what it is compared with, or by its use. */
    private Optional<Name> takenAs(Node value) {
        Node parent = parent(value);
        if (parent instanceof Node.Cast) {
            return typeOf(parent);
        } else if (value.tokens().size() == syntax.root().tokens().size()
                || parent instanceof Node.Bound
                || follows(value, "return")) {
            return yielded();
        } else if (parent instanceof Node.Clause && follows(value, "=")) {
            List<Node> clauses = parent(parent).children();
            return firstType(clauses.get(clauses.indexOf(parent) - 1).children().stream());
        } else if (parent.is("case") || parent.is("case else")) {
            return follows(value, "when")
                    ? typeOf(parent.children().get(0))
                    : firstType(parent.children().stream()
                                    .filter(result -> follows(result, "then") || follows(result, "else")))
                            .or(() -> takenAs(parent));
        } else if (parent instanceof Node.Call call) {
            Optional<Name> beside = firstType(call.arguments().stream()
                    .filter(other -> call.name().isKeyword() || other.start() < value.start()));
            return beside.or(() -> Set.of("coalesce", "nullif", "greatest", "least")
                            .contains(call.name().name())
                    ? takenAs(call)
                    : Optional.empty());
        } else if (parent instanceof Node.Operation && !parent.is("||") && !parent.is("row")) {
            return firstType(parent.children().stream())
                    .or(() -> parent.is("()") || parent.is("array") ? takenAs(parent) : Optional.empty());
        }
        return Optional.empty();
    }

    private Optional<Name> firstType(Stream<Node> values) {
        return values.flatMap(value ->
                        typeOf(value).or(() -> value.unwrapped().is("value") ? yielded() : Optional.empty()).stream())
                .findFirst();
    }

    private Optional<Name> yielded() {
        List<Name> types = yields.stream().map(yielded -> base(yielded.name())).toList();
        return types.contains(type) ? Optional.of(type) : types.stream().findFirst();
    }

    private boolean follows(Node node, String word) {
        List<Token> tokens = syntax.root().tokens();
        int at = tokens.indexOf(node.tokens().get(0));
        return at > 0 && tokens.get(at - 1).is(word);
    }

    private boolean seesEnum() {
        return Stream.concat(Stream.ofNullable(context.table()), relations())
                .anyMatch(relation -> find(Kind.VIEW, relation) != null
                        || (find(Kind.TABLE, relation) instanceof Table table
                                && table.columns().stream()
                                        .anyMatch(column ->
                                                base(column.type().name()).equals(type))));
    }
}
