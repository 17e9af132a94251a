package dev.pista.engine.workflow.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether a difference is still the one that was ticked, after an edit of the files or a change in the target. */
class SameDifferenceTest {
    private static final String TARGET = "CREATE TABLE t (a int); CREATE TABLE gone (id int);";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            b    | t (a int, b text)  | t (a int, b text)           | SELECT                            | true
            b    | t (a int, b text)  | t (a bigint, b text, c int) | ALTER TABLE t ADD d int           | true
            b    | t (a int, b text)  | t (a int, b date)           | SELECT                            | false
            b    | t (a int, b text)  | t (a int)                   | ALTER TABLE t ADD b text          | false
            b    | t (a int, b text)  | t (a int, b text); COMMENT ON COLUMN t.b IS 'x' | SELECT        | false
            a    | t (a bigint)       | t (a bigint)                | ALTER TABLE t ALTER a TYPE numeric | false
            gone | t (a int)          | t (a int)                   | INSERT INTO gone VALUES (1)       | true
            gone | t (a int)          | t (a int)                   | ALTER TABLE gone ADD precious int | false
            gone | t (a int)          | t (a int)                   | CREATE INDEX ON gone (id)         | false
            n    | n (a int)          | n (a int, b int)            | SELECT                            | false
            """)
    void aDifferenceIsItsStatusAndBothItsDefinitions(
            String name, String first, String second, String change, boolean same) {
        try (TestDatabase target = TestPostgres.create(TARGET);
                Compared before = Compared.of(Compared.files("CREATE TABLE " + first + ";"), Compared.side(target))) {
            target.execute(change);
            try (Compared after = Compared.of(Compared.files("CREATE TABLE " + second + ";"), Compared.side(target))) {
                assertThat(after.ids(name)).isEqualTo(before.ids(name));
                assertThat(after.listing()
                                .differsAsIn(before.listing(), before.ids(name).get(0)))
                        .isEqualTo(same);
            }
        }
    }
}
