package dev.pista.engine.spelling;

import dev.pista.engine.model.TypeRef;
import dev.pista.engine.spelling.Part.Bracket;
import dev.pista.engine.spelling.Part.Cast;
import dev.pista.engine.spelling.Part.Group;
import dev.pista.engine.spelling.Part.Symbol;
import dev.pista.engine.spelling.Part.Text;
import dev.pista.engine.spelling.Part.Verbatim;
import dev.pista.engine.spelling.Part.Word;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a text into tokens nested by their brackets. What passes can stand inside a probe without closing it. */
final class Nesting {
    /** Everything that walks the parts is recursive. */
    private static final int MAX_DEPTH = 400;

    private record Open(Bracket bracket, List<Part> outer) {}

    private Nesting() {}

    /** Empty if the text has an invalid token or unbalanced brackets, or is nested too deeply. */
    static Optional<List<Part>> of(String sql) {
        Deque<Open> open = new ArrayDeque<>();
        List<Part> level = new ArrayList<>();
        for (Token token : Tokens.of(sql)) {
            if (token.type() == Token.Type.INVALID || token.value().indexOf('\0') >= 0 || open.size() > MAX_DEPTH) {
                return Optional.empty();
            }
            Part last = Parts.at(level, level.size() - 1);
            boolean label = token.type() == Token.Type.WORD && (last.is("as") || last.is("."));
            Bracket opening = label ? null : opening(token);
            if (opening != null) {
                open.push(new Open(opening, level));
                level = new ArrayList<>();
            } else if (!label
                    && !open.isEmpty()
                    && token.is(open.element().bracket().close())) {
                Open closed = open.pop();
                closed.outer().add(new Group(closed.bracket(), level));
                level = closed.outer();
            } else if (token.is(")") || token.is("]")) {
                return Optional.empty();
            } else {
                add(token, sql, level);
            }
        }
        return open.isEmpty() ? Optional.of(level) : Optional.empty();
    }

    private static @Nullable Bracket opening(Token token) {
        if (token.is("(")) {
            return Bracket.ROUND;
        }
        return token.is("[") ? Bracket.SQUARE : token.is("case") ? Bracket.CASE : null;
    }

    private static void add(Token token, String sql, List<Part> level) {
        level.add(
                switch (token.type()) {
                    case WORD -> Word.keyword(token.value());
                    case QUOTED_NAME -> Word.name(token.value());
                    case STRING -> new Text(token.value());
                    case SYMBOL -> new Symbol(token.is("!=") ? "<>" : token.value());
                    case BIT_STRING -> bitString(token.value());
                    case NUMBER, PARAMETER, INVALID -> new Verbatim(token.value());
                });
        if (token.type() == Token.Type.STRING && Character.toLowerCase(sql.charAt(token.start())) == 'n') {
            level.add(new Cast(TypeRef.builtIn("character")));
        }
    }

    /** The server ends a bit string at its first quote, so only its digits are kept. */
    private static Part bitString(String written) {
        return new Verbatim(written.charAt(0) + "'" + written.substring(1).replaceAll("\\W", "") + "'");
    }
}
