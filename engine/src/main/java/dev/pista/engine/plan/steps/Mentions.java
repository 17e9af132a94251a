package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.QualifiedName;
import dev.pista.engine.text.syntax.Reference;
import dev.pista.engine.text.syntax.Syntax;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names in a text, each with the sort of thing that it stands for. */
final class Mentions {
    enum Role {
        RELATION,
        CALL,
        TYPE,
        /** Named in a string, as in {@code nextval('s')}. */
        QUOTED,
        OTHER
    }

    /** The schema is empty unless the text gives one. */
    record Mention(Name name, Role role) {}

    private final Syntax syntax;
    private final Set<String> words;
    private @Nullable List<String> bareColumns;

    Mentions(Expression text) {
        this(text.syntax());
    }

    Mentions(Syntax syntax) {
        this.syntax = syntax;
        words = syntax.root().tokens().stream()
                .filter(Token::isName)
                .map(Token::value)
                .collect(toSet());
    }

    Set<Mention> all() {
        Set<Mention> found = new LinkedHashSet<>();
        for (Reference reference : syntax.references()) {
            found.add(new Mention(
                    Name.of(reference.name()),
                    switch (reference.role()) {
                        case RELATION -> Role.RELATION;
                        case ROUTINE -> Role.CALL;
                        case TYPE -> Role.TYPE;
                        case COLLATION, OPERATOR, COLUMN -> Role.OTHER;
                    }));
        }
        syntax.root().tokens().stream()
                .filter(token -> token.type() == Token.Type.STRING)
                .flatMap(text -> QualifiedName.in(text.value()).stream())
                .forEach(name -> found.add(new Mention(Name.of(name), Role.QUOTED)));
        return found;
    }

    /** Whether the word stands anywhere in the text, as the name of a column might. */
    boolean has(String word) {
        return words.contains(word);
    }

    /** The columns that it names without a table. */
    List<String> bareColumns() {
        if (bareColumns == null) {
            bareColumns = syntax.root().all(Node.Column.class).stream()
                    .filter(column -> column.name().parts().size() == 1)
                    .map(column -> column.name().name())
                    .distinct()
                    .toList();
        }
        return bareColumns;
    }

    /** Whether it holds an {@code INSERT} that does not list its columns. */
    boolean insertsByPosition() {
        return has("insert")
                && syntax.root().all(Node.Statement.class).stream()
                        .anyMatch(statement -> statement.command().equals("insert")
                                && statement.clauses().stream()
                                        .takeWhile(clause -> clause.purpose() != Node.Purpose.ROWS)
                                        .noneMatch(clause -> clause.purpose() == Node.Purpose.ASSIGNED));
    }

    boolean takesWholeRows() {
        return syntax.root().all(Node.class).stream()
                .anyMatch(node -> (node instanceof Node.Item item
                                && item.value().is("*"))
                        || (node.tokens().size() > 1
                                && node.tokens().get(node.tokens().size() - 1).is("*"))
                        || (node instanceof Node.Join join && join.natural())
                        || (node instanceof Node.Statement statement
                                && statement.command().equals("table")));
    }
}
