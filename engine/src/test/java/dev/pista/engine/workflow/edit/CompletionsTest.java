package dev.pista.engine.workflow.edit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.schema.Schema;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.text.SourceFile;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompletionsTest {
    private static final Schema SHOP = new SchemaParser()
            .parse(List.of(new SourceFile("shop.sql", """
            CREATE TYPE status AS ENUM ('new');
            CREATE TABLE users (user_id int, "Name" text);
            CREATE TABLE billing.invoices (total int, user_ref int);
            """)), List.of("public"))
            .declarations()
            .schema();

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            SELECT 1; cre|                                              => CREATE AGGREGATE
            CREATE TABLE t (a st|                                       => status
            CREATE TABLE t (a int, b timestamptz NOT NULL DEF|          => DEFAULT
            create table t (a int prim|                                 => primary key
            CREATE TABLE t (a int REFERENCES inv|                       => billing.invoices
            CREATE TABLE t (a int REFERENCES users (|                   => user_id
            CREATE INDEX ON billing.invoices USING btree (total, us|    => user_ref
            CREATE VIEW v AS SELECT u.n| FROM users AS u                => "Name"
            CREATE VIEW v AS SELECT to| FROM billing.invoices           => total
            CREATE VIEW v AS SELECT 1 FROM billing.|                    => invoices
            ALTER TABLE users ADD COLUMN seen timestampt|               => timestamptz
            -- pista:conc|                                              => concurrently
            -- conc|                                                    => pista:concurrently
            -- pista:refuse-hazard scan, blocks-w|                      => blocks-writes
            """)
    void theFirstProposalFitsThePlace(String text, String expected) {
        assertThat(complete(text).proposals().get(0).text()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"COMMENT ON TABLE users IS 'us|'", "-- the us|", "/* us| */"})
    void stringsAndCommentsHaveNone(String text) {
        assertThat(complete(text).proposals()).isEmpty();
    }

    private static Completions complete(String text) {
        return Completions.at(text.replace("|", ""), text.indexOf('|'), SHOP);
    }
}
