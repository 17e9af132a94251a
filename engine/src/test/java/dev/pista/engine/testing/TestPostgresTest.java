package dev.pista.engine.testing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TestPostgresTest {
    @Test
    void runsTheVersionThatWasAskedFor() {
        assertThat(TestPostgres.majorVersion()).isEqualTo(Integer.getInteger("postgres", 18));
    }

    @Test
    void scriptsReachTheServerUntouched() {
        try (TestDatabase database = TestPostgres.create("""
                CREATE FUNCTION f() RETURNS boolean BEGIN ATOMIC SELECT 1; SELECT '{"a": 1}'::jsonb ? 'a'; END;
                CREATE TABLE t AS SELECT f(), '{fn now()}' AS braces;""")) {
            assertThat(database.query("TABLE t")).containsExactly("t|{fn now()}");
        }
    }
}
