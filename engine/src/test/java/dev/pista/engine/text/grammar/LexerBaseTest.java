package dev.pista.engine.text.grammar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.antlr.v4.runtime.Token;
import org.junit.jupiter.api.Test;

class LexerBaseTest {
    private static final String CHARS = "aZ_nEuxb09$&'\"é()[],;.:=-/*\\ \n\t\r";

    @Test
    void theShortCutFindsTheTokensOfTheGrammar() {
        Random random = new Random(1);
        for (int i = 0; i < 200_000; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(10), 0, CHARS.length()).forEach(index -> text.append(CHARS.charAt(index)));
            LexerBase quick = Tokens.lexer(text.toString());
            LexerBase exact = Tokens.lexer(text.toString());
            assertThat(all(quick::nextToken)).as("%s", text).isEqualTo(all(exact::nextTokenByGrammar));
        }
    }

    private static List<String> all(Supplier<Token> lexer) {
        List<String> tokens = new ArrayList<>();
        for (Token token = lexer.get(); token.getType() != Token.EOF; token = lexer.get()) {
            tokens.add(token.getType() + " " + token.getStartIndex() + "-" + token.getStopIndex());
        }
        return tokens;
    }
}
