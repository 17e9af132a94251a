package dev.pista.app.ui.editor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LineEditsTest {
    @Test
    void commentingTwiceLeavesDirectivesAsTheyWere() {
        List<String> lines = List.of("  -- pista:concurrently", "", "    CREATE INDEX ON t (a);");
        List<String> commented = LineEdits.toggleComment(lines, "--");
        assertThat(commented).containsExactly("  -- -- pista:concurrently", "", "  --   CREATE INDEX ON t (a);");
        assertThat(LineEdits.toggleComment(commented, "--")).isEqualTo(lines);
    }

    @Test
    void anOpenParenthesisIndentsTheNextLine() {
        assertThat(LineEdits.indentAfter("CREATE TABLE t (")).isEqualTo("    ");
        assertThat(LineEdits.indentAfter("\tid int,")).isEqualTo("\t");
    }
}
