package dev.pista.engine.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.pista.engine.text.grammar.SqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LexerTest {
    private static final String CHARS = "aZ_nEuUxb09$&'\"é()[],;.:=-+/*\\ \n\t\r\0";

    static Stream<Arguments> texts() {
        return Stream.of(
                arguments("a$1 $2 $ $x", "WORD a$1|PARAMETER $2|UNEXPECTED $|UNEXPECTED $|WORD x"),
                arguments("$a$ $$ $a$$$'$$", "DOLLAR_STRING $a$ $$ $a$|DOLLAR_STRING $$'$$"),
                arguments(
                        "n'a' x'1F' e'\\'' z'b'",
                        "STRING n'a'|BIT_STRING x'1F'|ESCAPE_STRING e'\\''|WORD z|STRING 'b'"),
                arguments("'a\\' 'b' -- c\n 'd'", "STRING 'a\\'|STRING 'b' -- c\n 'd'"),
                arguments("'a'\n/**/'b'", "STRING 'a'|BLOCK_COMMENT /**/|STRING 'b'"),
                arguments("U&\"a\" uescape '!' u&a", "UNICODE_NAME U&\"a\" uescape '!'|WORD u|OPERATOR_SIGN &|WORD a"),
                arguments(
                        "1_000 1. .5e-3 0x_fF 0b12",
                        "NUMBER 1_000|NUMBER 1.|NUMBER .5e-3|NUMBER 0x_fF|NUMBER 0b1|NUMBER 2"),
                arguments("1__0 1e+ 0xg", "NUMBER 1|WORD __0|NUMBER 1|WORD e|OPERATOR_SIGN +|NUMBER 0|WORD xg"),
                arguments(":::=:", "DOUBLE_COLON ::|PUNCTUATION :=|PUNCTUATION :"),
                arguments("*/*/ /**/*/-", "OPERATOR_SIGN *|BLOCK_COMMENT /*/ /**/*/|OPERATOR_SIGN -"),
                arguments("--a\rb\f\0", "LINE_COMMENT --a|WORD b|UNEXPECTED \0"),
                arguments("a n'b''", "WORD a|UNCLOSED_STRING n'b''"),
                arguments("E'\\", "UNCLOSED_STRING E'\\"),
                arguments("\"a\"\"", "UNCLOSED_NAME \"a\"\""),
                arguments("/* /* */", "UNCLOSED_COMMENT /* /* */"));
    }

    @ParameterizedTest
    @MethodSource("texts")
    void findsTheTokens(String text, String expected) {
        List<String> found = new ArrayList<>();
        Lexer lexer = new Lexer(text);
        for (int type = lexer.next(); type != SqlParser.EOF; type = lexer.next()) {
            found.add(SqlParser.VOCABULARY.getSymbolicName(type) + " " + text.substring(lexer.start(), lexer.end()));
        }
        assertThat(String.join("|", found)).isEqualTo(expected);
    }

    @Test
    void anyTextIsNothingButItsTokensAndSpace() {
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            StringBuilder chars = new StringBuilder();
            random.ints(random.nextInt(10), 0, CHARS.length()).forEach(index -> chars.append(CHARS.charAt(index)));
            String text = chars.toString();
            Lexer lexer = new Lexer(text);
            StringBuilder between = new StringBuilder();
            int read = 0;
            while (lexer.next() != SqlParser.EOF) {
                assertThat(lexer.end()).as("%s", text).isGreaterThan(lexer.start());
                between.append(text, read, lexer.start());
                read = lexer.end();
            }
            assertThat(between.append(text.substring(read)).toString().strip())
                    .as("%s", text)
                    .isEmpty();
        }
    }
}
