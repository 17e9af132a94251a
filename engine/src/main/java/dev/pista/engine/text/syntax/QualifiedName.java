package dev.pista.engine.text.syntax;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.List;
import java.util.Optional;

/** A name with its qualifiers, as it is written. */
public record QualifiedName(List<Token> parts) {
    public Token last() {
        return parts.get(parts.size() - 1);
    }

    public String name() {
        return last().value();
    }

    /** The schema of an object or the relation of a column; empty if the name is bare. */
    public String qualifier() {
        return parts.size() > 1 ? parts.get(parts.size() - 2).value() : "";
    }

    /** Whether it is a bare keyword that only looks like a name, as {@code coalesce} does. */
    public boolean isKeyword() {
        return parts.size() == 1 && last().type() == Token.Type.WORD && Keywords.isColumnNameOnly(name());
    }

    /** The name that a string holds, such as the argument of {@code nextval}. */
    public static Optional<QualifiedName> in(String text) {
        List<Token> tokens = text.length() <= 4 * Quoting.MAX_NAME_BYTES ? Tokens.of(text) : List.of();
        List<Token> parts = tokens.stream().filter(Token::isName).toList();
        boolean isName = tokens.size() == 1
                ? parts.size() == 1
                : tokens.size() == 3 && parts.size() == 2 && tokens.get(1).is(".");
        return isName ? Optional.of(new QualifiedName(parts)) : Optional.empty();
    }
}
