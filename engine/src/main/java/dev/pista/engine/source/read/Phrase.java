package dev.pista.engine.source.read;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A stretch of a {@link DefinitionStatement}, which is used up from left to right. */
final class Phrase {
    private final DefinitionStatement statement;
    private final List<Token> tokens;
    private final int end;
    private int at;

    Phrase(DefinitionStatement statement) {
        this(statement, 0, statement.tokens().size());
    }

    private Phrase(DefinitionStatement statement, int start, int end) {
        this.statement = statement;
        tokens = statement.tokens().subList(0, end);
        at = start;
        this.end = end;
    }

    boolean isEmpty() {
        return at >= end;
    }

    /** Whether these keywords or symbols come next. */
    boolean startsWith(String... words) {
        return at + words.length <= end
                && IntStream.range(0, words.length)
                        .allMatch(i -> tokens.get(at + i).is(words[i]));
    }

    boolean accept(String... words) {
        boolean found = startsWith(words);
        if (found) {
            at += words.length;
        }
        return found;
    }

    void expect(String... words) {
        if (!accept(words)) {
            throw error("expected " + String.join(" ", words).toUpperCase(Locale.ROOT));
        }
    }

    void expectEnd() {
        if (!isEmpty()) {
            throw error("unexpected " + statement.text(at, at + 1));
        }
    }

    /** The same stretch again, so that it can be looked into without using it up. */
    Phrase copy() {
        return new Phrase(statement, at, end);
    }

    /** Takes what comes before the first of these words outside parentheses, or else all. */
    Phrase until(String... words) {
        int start = at;
        at = Arrays.stream(words)
                .mapToInt(word -> Tokens.find(tokens, word, start))
                .min()
                .orElse(end);
        return new Phrase(statement, start, at);
    }

    /** Takes the parentheses that come next, and gives what they hold. */
    Phrase parenthesized() {
        expect("(");
        Phrase inside = until(")");
        expect(")");
        return inside;
    }

    /** Takes all, as a list with commas. */
    List<Phrase> items() {
        List<Phrase> items = new ArrayList<>();
        while (!isEmpty()) {
            items.add(until(","));
            accept(",");
        }
        return items;
    }

    String identifier() {
        return take(Token::isName, "a name").value();
    }

    String string() {
        return take(token -> token.type() == Token.Type.STRING, "a string").value();
    }

    int number() {
        return Integer.parseInt(
                take(token -> token.type() == Token.Type.NUMBER && token.value().matches("\\d{1,9}"), "a number")
                        .value());
    }

    boolean startsWithName() {
        return !isEmpty() && tokens.get(at).isName();
    }

    boolean startsWithNumber() {
        return startsWith("-")
                || startsWith("+")
                || (!isEmpty() && tokens.get(at).type() == Token.Type.NUMBER);
    }

    /** Takes all as a setting's value, which may be a word, a string or a signed number. */
    String value() {
        String sign = accept("-") ? "-" : "";
        accept("+");
        String value = sign
                + take(token -> token.type() != Token.Type.SYMBOL, "a value").value();
        expectEnd();
        return value;
    }

    /** A name as written: its schema is empty if it has none. As a setting's value it may be a string. */
    Name name() {
        String first = take(token -> token.isName() || token.type() == Token.Type.STRING, "a name")
                .value();
        return accept(".") ? new Name(first, identifier()) : Name.bare(first);
    }

    /** An operator as written, with or without {@code OPERATOR(...)} around it. */
    Name operator() {
        if (startsWith("operator", "(")) {
            expect("operator");
            return parenthesized().operator();
        }
        String schema = "";
        if (startsWithName()) {
            schema = identifier();
            expect(".");
        }
        String name = take(token -> token.value().matches("[-+*/<>=~!@#%^&|`?]+"), "an operator")
                .value();
        return new Name(schema, name.equals("!=") ? "<>" : name);
    }

    /** Takes all as a type, without its modifier. */
    TypeRef type() {
        if (isEmpty()) {
            throw error("expected a type");
        }
        int start = at;
        at = end;
        return statement.type(start, end).withoutModifier();
    }

    /** Takes all as a list of parameters. */
    List<Parameter> parameters() {
        int start = at;
        at = end;
        return start == end ? List.of() : statement.parameters(start, end);
    }

    RuntimeException error(String message) {
        return statement.error(Math.min(at, statement.tokens().size() - 1), message);
    }

    private Token take(Predicate<Token> suits, String expected) {
        if (isEmpty() || !suits.test(tokens.get(at))) {
            throw error("expected " + expected);
        }
        return tokens.get(at++);
    }
}
