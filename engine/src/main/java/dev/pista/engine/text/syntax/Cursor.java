package dev.pista.engine.text.syntax;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import java.util.ArrayList;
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
    private final String[] words;

    /** For an opening bracket the index of the one that closes it, and 0 for any other token. */
    private final int[] closing;

    private int end;
    private int depth;
    int at;

    Cursor(List<Token> tokens) {
        this.tokens = tokens;
        end = tokens.size();
        closing = new int[end];
        words = new String[end];
        int[] open = new int[end];
        int levels = 0;
        for (int i = 0; i < end; i++) {
            Token token = tokens.get(i);
            words[i] = token.keyword();
            if (token.type() == Token.Type.INVALID
                    || (words[i].isEmpty() && token.value().indexOf('\0') >= 0)) {
                throw new Malformed("this is no token of SQL", token.start());
            }
            switch (words[i]) {
                case "(", "[" -> {
                    open[levels++] = i;
                    requireShallow(levels, token);
                }
                case ")", "]" -> {
                    if (levels == 0 || words[open[levels - 1]].equals("(") != words[i].equals(")")) {
                        throw new Malformed("this bracket closes nothing", token.start());
                    }
                    closing[open[--levels]] = i;
                }
                default -> {}
            }
        }
        if (levels > 0) {
            throw new Malformed(
                    "this bracket is never closed", tokens.get(open[levels - 1]).start());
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
        return at + offset >= 0 && at + offset < end ? words[at + offset] : "";
    }

    /** Whether this keyword or symbol comes next. The parsers ask so often that an array for each call would show. */
    boolean is(String word) {
        return at < end && words[at].equals(word);
    }

    /** Whether these keywords or symbols come next. */
    boolean is(String... wanted) {
        for (int i = 0; i < wanted.length; i++) {
            if (!word(i).equals(wanted[i])) {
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

    boolean take(String... wanted) {
        boolean found = is(wanted);
        at += found ? wanted.length : 0;
        return found;
    }

    boolean takeAny(Set<String> wanted) {
        return wanted.contains(word(0)) && take(word(0));
    }

    /** Moves past one token, or past brackets with all that they hold. */
    Token skip() {
        Token token = peek(0);
        at += atEnd() ? 0 : length(0);
        return token;
    }

    /** How many tokens {@link #skip} would pass there. */
    int length(int offset) {
        int index = at + offset;
        return index < end && closing[index] > 0 ? closing[index] - index + 1 : 1;
    }

    /** Whether the token could name a table or a column. */
    boolean isName(int offset) {
        return peek(offset).isName() && !Keywords.isReserved(word(offset));
    }

    /** Reads a name that starts with any word. */
    QualifiedName name() {
        Token first = skip();
        if (!is(".")) {
            return new QualifiedName(List.of(first));
        }
        List<Token> parts = new ArrayList<>(List.of(first));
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
