package dev.pista.engine.text.syntax;

import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node.Call;
import dev.pista.engine.text.syntax.Node.Cast;
import dev.pista.engine.text.syntax.Node.Collate;
import dev.pista.engine.text.syntax.Node.Column;
import dev.pista.engine.text.syntax.Node.Constant;
import dev.pista.engine.text.syntax.Node.Item;
import dev.pista.engine.text.syntax.Node.Operation;
import dev.pista.engine.text.syntax.Node.Query;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The name that PostgreSQL gives to an expression, as a result column or as a part of an index's name. */
public final class ResultNames {
    private ResultNames() {}

    public static Optional<String> of(Node value) {
        return ownName(value.unwrapped()).or(() -> weakName(value.unwrapped()));
    }

    /** The name of a column, a function or a field, which casts and subscripts leave as it is. */
    private static Optional<String> ownName(Node value) {
        List<Node> children = value.children();
        Token first = value.tokens().isEmpty() ? null : value.tokens().get(0);
        if (value instanceof Column column) {
            return Optional.of(column.name().name());
        } else if (value instanceof Call call) {
            return Optional.of(
                    call.name().isKeyword() && call.name().name().equals("trim")
                            ? trimName(call)
                            : call.name().name());
        } else if (value instanceof Cast cast) {
            return ownName(cast.value());
        } else if (value instanceof Item item && item.label() != null) {
            return Optional.of(item.label().value());
        } else if (value instanceof Query query) {
            return query.branches().stream()
                    .flatMap(branch -> branch.all(Item.class).stream())
                    .findFirst()
                    .flatMap(ResultNames::ownName);
        } else if (value instanceof Collate || value instanceof Item || value.is("()") || value.is("[]")) {
            return ownName(children.get(0));
        } else if (value instanceof Operation operation) {
            return switch (operation.operator()) {
                case "case else" -> ownName(children.get(children.size() - 1));
                case "." ->
                    Optional.of(value.tokens().get(value.tokens().size() - 1).value());
                case "at" -> Optional.of("timezone");
                case "array", "array query" -> Optional.of("array");
                case "row", "exists", "overlaps" -> Optional.of(operation.operator());
                default -> Optional.empty();
            };
        }
        return Optional.ofNullable(first)
                .filter(word -> value instanceof Constant
                        && word.isName()
                        && Stream.of("true", "false", "null").noneMatch(word::is))
                .map(Token::value);
    }

    /** What serves when there is no name of its own: the type of a cast, or {@code case}. */
    private static Optional<String> weakName(Node value) {
        if (value instanceof Collate || value.is("[]")) {
            return weakName(value.children().get(0).unwrapped());
        }
        return value instanceof Cast cast
                ? Optional.of(cast.type().name())
                : Optional.of("case").filter(name -> value.is("case") || value.is("case else"));
    }

    private static String trimName(Call call) {
        Token side = call.tokens().get(2);
        return side.is("leading") ? "ltrim" : side.is("trailing") ? "rtrim" : "btrim";
    }
}
