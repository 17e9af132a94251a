package dev.pista.engine.text.syntax;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The parsers' place among the tokens. Inside brackets it sees no further than the one that closes them. */
final class Cursor {
    /** As for a statement in a file. */
    static final int MAX_DEPTH = 500;

    private static final Token END = new Token(Token.Type.SYMBOL, "", 0, 0);

    /** Why a text has no tree. */
    static final class Malformed extends RuntimeException {
        final transient Syntax.Problem problem;

        Malformed(String message, int offset) {
            super(message, null, false, false);
            problem = new Syntax.Problem(message, offset);
        }
    }

    private final List<Token> tokens;
    private final int[] closing;
    private int end;
    private int depth;
    int at;

    Cursor(List<Token> tokens) {
        this.tokens = tokens;
        end = tokens.size();
        closing = new int[end];
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < end; i++) {
            Token token = tokens.get(i);
            if (token.type() == Token.Type.INVALID || token.value().indexOf('\0') >= 0) {
                throw new Malformed("this is no token of SQL", token.start());
            } else if (token.is("(") || token.is("[")) {
                open.push(i);
                requireShallow(open.size(), token);
            } else if (token.is(")") || token.is("]")) {
                if (open.isEmpty() || tokens.get(open.element()).is("(") != token.is(")")) {
                    throw new Malformed("this bracket closes nothing", token.start());
                }
                closing[open.pop()] = i;
            }
        }
        if (!open.isEmpty()) {
            throw new Malformed(
                    "this bracket is never closed", tokens.get(open.element()).start());
        }
    }

    boolean atEnd() {
        return at >= end;
    }

    /** An empty symbol beyond either end. */
    Token peek(int offset) {
        return at + offset >= 0 && at + offset < end ? tokens.get(at + offset) : END;
    }

    /** The next keyword or symbol; empty for any other token. */
    String word(int offset) {
        Token token = peek(offset);
        return token.type() == Token.Type.WORD || token.type() == Token.Type.SYMBOL ? token.value() : "";
    }

    /** Whether this keyword or symbol comes next. The parsers ask so often that an array for each call would show. */
    boolean is(String word) {
        return peek(0).is(word);
    }

    /** Whether these keywords or symbols come next. */
    boolean is(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    boolean take(String word) {
        boolean found = is(word);
        at += found ? 1 : 0;
        return found;
    }

    boolean take(String... words) {
        boolean found = is(words);
        at += found ? words.length : 0;
        return found;
    }

    boolean takeAny(Set<String> words) {
        return words.contains(word(0)) && take(word(0));
    }

    /** Moves past one token, or past brackets with all that they hold. */
    Token skip() {
        Token token = peek(0);
        at += atEnd() ? 0 : length(0);
        return token;
    }

    /** How many tokens {@link #skip} would pass there. */
    int length(int offset) {
        return peek(offset).is("(") || peek(offset).is("[") ? closing[at + offset] - (at + offset) + 1 : 1;
    }

    /** Whether the token could name a table or a column. */
    boolean isName(int offset) {
        return peek(offset).isName() && !Keywords.isReserved(word(offset));
    }

    /** Reads a name that starts with any word. */
    QualifiedName name() {
        List<Token> parts = new ArrayList<>(List.of(skip()));
        while (is(".") && peek(1).isName()) {
            at++;
            parts.add(skip());
        }
        return new QualifiedName(parts);
    }

    List<Token> since(int start) {
        return tokens.subList(start, at);
    }

    /** Reads what the next brackets hold, and moves past them. */
    <T> T inside(Supplier<T> reader) {
        int outer = end;
        end = closing[at++];
        T result = reader.get();
        at = end + 1;
        end = outer;
        return result;
    }

    <T> T nested(Supplier<T> reader) {
        requireShallow(++depth / 2, peek(0));
        T result = reader.get();
        depth--;
        return result;
    }

    static void requireShallow(int levels, Token where) {
        if (levels > MAX_DEPTH) {
            throw new Malformed("this is nested more than " + MAX_DEPTH + " levels deep", where.start());
        }
    }
}
