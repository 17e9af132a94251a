package dev.pista.engine.source.read;

import dev.pista.engine.source.script.Lexeme;
import java.util.Arrays;
import java.util.List;
import org.antlr.v4.runtime.BufferedTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Token;

/** Hands the parser tokens that are all there already, which spares it a check for more at each look ahead. */
final class LexemeStream extends BufferedTokenStream {
    private final Lexeme[] all;

    /** The last of the tokens is {@code EOF}. */
    LexemeStream(List<Lexeme> lexemes) {
        super(new ListTokenSource(lexemes));
        all = lexemes.toArray(new Lexeme[0]);
        for (int i = 0; i < all.length; i++) {
            all[i].setTokenIndex(i);
        }
        tokens = Arrays.asList(all);
        fetchedEOF = true;
        p = 0;
    }

    @Override
    public Token LT(int offset) {
        int index = offset > 0 ? p + offset - 1 : p + offset;
        return index >= 0 && index < all.length ? all[index] : super.LT(offset);
    }

    @Override
    public void consume() {
        p++;
    }
}
