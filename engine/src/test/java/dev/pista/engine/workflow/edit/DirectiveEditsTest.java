package dev.pista.engine.workflow.edit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DirectiveEditsTest {
    private static String online(String text) {
        String plain = text.replace("|", "");
        return DirectiveEdits.above(plain, text.indexOf('|'), "online").applyTo(plain);
    }

    @Test
    void aStatementGetsItAboveItsFirstLine() {
        assertThat(online("\\restrict x\nALTER TABLE t\n  ADD CONSTRAINT |c CHECK (a > 0);"))
                .isEqualTo("\\restrict x\n-- pista:online\nALTER TABLE t\n  ADD CONSTRAINT c CHECK (a > 0);");
    }

    @Test
    void anInlineConstraintGetsItAboveItsColumn() {
        assertThat(online("CREATE TABLE t (\n\ta numeric(9, 2) |UNIQUE\n);"))
                .isEqualTo("CREATE TABLE t (\n\t-- pista:online\n\ta numeric(9, 2) UNIQUE\n);");
    }

    @Test
    void whatSharesALineMovesToItsOwn() {
        assertThat(online("CREATE TABLE t (a int, |b int);"))
                .isEqualTo("CREATE TABLE t (a int,\n    -- pista:online\n    b int);");
        assertThat(online("SELECT 1; |CREATE INDEX ON t (a);"))
                .isEqualTo("SELECT 1;\n-- pista:online\nCREATE INDEX ON t (a);");
    }
}
