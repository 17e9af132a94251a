package dev.pista.engine.workflow.edit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class HighlightingTest {
    private static List<String> styled(String sql, Highlight.Style style) {
        return Highlighting.of(sql).stream()
                .filter(found -> found.style() == style)
                .map(found -> sql.substring(found.start(), found.end()))
                .toList();
    }

    @Test
    void aColumnNamedLikeAKeywordOrATypeStaysPlain() {
        String sql = "CREATE TABLE t (type text, date date, key double precision, PRIMARY KEY (key));";
        assertThat(styled(sql, Highlight.Style.KEYWORD)).containsExactly("CREATE", "TABLE", "PRIMARY", "KEY");
        assertThat(styled(sql, Highlight.Style.TYPE)).containsExactly("text", "date", "double", "precision");
    }

    @Test
    void directivesStandOutFromComments() {
        String sql = "--pista:ignore\n-- pista is a tool\n/* -- pista:ignore */";
        assertThat(styled(sql, Highlight.Style.DIRECTIVE)).containsExactly("--pista:ignore");
        assertThat(styled(sql, Highlight.Style.COMMENT)).hasSize(2);
    }

    @Test
    void aBodyIsColouredButEndsNoStatement() {
        String sql = "CREATE FUNCTION f() RETURNS int AS $x$ SELECT 1; $x$;";
        assertThat(styled(sql, Highlight.Style.NUMBER)).containsExactly("1");
        assertThat(styled(sql, Highlight.Style.TERMINATOR)).hasSize(1);
    }

    @Test
    void aQuoteInCopyDataOrAPsqlCommandOpensNoString() {
        String sql = "\\echo it's\nCOPY t FROM stdin;\nit's;\n\\.\nSELECT 1;";
        assertThat(styled(sql, Highlight.Style.KEYWORD)).containsExactly("COPY", "FROM", "SELECT");
    }

    @Test
    void everyStartOfATextGivesOrderedStretchesInsideIt() {
        String sql =
                "CREATE FUNCTION f() AS $$ 'a' /* b */ $$; COPY t FROM stdin;\n'😀\n\\.\n\\x\n\"n\" E'\\'' -- pista:x";
        for (int length = 0; length <= sql.length(); length++) {
            int at = 0;
            for (Highlight found : Highlighting.of(sql.substring(0, length))) {
                assertThat(found.start()).isBetween(at, found.end());
                at = found.end();
            }
            assertThat(at).isLessThanOrEqualTo(length);
        }
    }
}
