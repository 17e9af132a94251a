package dev.pista.engine.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokensTest {
    private static List<String> values(String sql) {
        return Tokens.of(sql).stream().map(Token::value).toList();
    }

    @Test
    void namesFoldUnlessQuoted() {
        assertThat(values("SELECT \"A\"\"b\", GrÖße /* a /* b */ */ -- c"))
                .containsExactly("select", "A\"b", ",", "grÖße");
    }

    @Test
    void stringsLoseTheirQuotesAndEscapes() {
        assertThat(values("'it''s', E'a\\tb\\303\\251\\'', $x$ $$ $x$, U&'d!0061t' UESCAPE '!', 'a'\n'b'"))
                .containsExactly("it's", ",", "a\tbé'", ",", " $$ ", ",", "dat", ",", "ab");
    }

    @Test
    void operatorsEndAsPostgresEndsThem() {
        assertThat(values("a<=-1 @- b+--c\n::d")).containsExactly("a", "<=", "-", "1", "@-", "b", "+", "::", "d");
    }

    @Test
    void offsetsCountChars() {
        assertThat(Tokens.of("'😀' x").get(1).start()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'open", "\"open", "/* open", "$a$ open", "E'open\\'", "U&'\\zz'"})
    void whatIsUnclosedIsOneInvalidToken(String sql) {
        assertThat(Tokens.of(sql)).extracting(Token::type).containsExactly(Token.Type.INVALID);
    }
}
