package dev.pista.engine.text.syntax;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.text.syntax.Reference.Role;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxTest {
    private static final Map<String, List<String>> TABLES =
            Map.of("users", List.of("id", "name"), "orders", List.of("id", "user_id", "total"), "log", List.of("name"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT name, o.id FROM users JOIN orders o ON user_id = users.id | users.name orders.id orders.user_id users.id
            SELECT s.n FROM (SELECT name AS n FROM users) s | users.name users.name
            SELECT b FROM users AS u (a, b) | users.name
            WITH users AS (SELECT total AS name FROM orders) SELECT name FROM users | orders.total orders.total
            WITH RECURSIVE r (n) AS (SELECT id FROM users UNION SELECT n + 1 FROM r) TABLE r | users.id users.id
            SELECT x FROM users, LATERAL (SELECT name AS x) l | users.name users.name
            SELECT (SELECT x FROM log, (SELECT name AS x) l) FROM users | users.name users.name
            SELECT FROM users u, unnest(ARRAY[u.name]) n | users.name
            SELECT FROM users WHERE EXISTS (SELECT FROM orders WHERE id = 1 AND name = '') | orders.id users.name
            SELECT id FROM users JOIN orders USING (id) | users.id+orders.id users.id+orders.id
            SELECT name FROM (SELECT * FROM users) s | users.name users.id+users.name
            SELECT total AS id FROM orders ORDER BY id, user_id | orders.total orders.total orders.user_id
            SELECT n FROM (SELECT name n FROM users UNION SELECT name FROM log) s | users.name+log.name users.name log.name
            SELECT (SELECT name FROM unknown) FROM users | ?
            SELECT sum(total) FILTER (WHERE id > 0) OVER (PARTITION BY user_id ROWS 1 PRECEDING) FROM orders | orders.total orders.id orders.user_id
            UPDATE users SET name = l.name FROM log l RETURNING id | users.name log.name users.id
            INSERT INTO users (name) SELECT name FROM log ON CONFLICT (id) DO UPDATE SET name = excluded.name | users.name log.name users.id users.name users.name
            DELETE FROM orders USING users WHERE user_id = users.id | orders.user_id users.id
            MERGE INTO users u USING log l ON u.name = l.name WHEN NOT MATCHED THEN INSERT (name) VALUES (l.name) | users.name log.name users.name log.name
            BEGIN ATOMIC SELECT total FROM orders; SELECT name FROM log; END | orders.total log.name
            """)
    void followsEachColumnToItsTable(String sql, String expected) {
        assertThat(origins(Syntax.of(sql), List.of()).collect(joining(" "))).isEqualTo(expected);
    }

    @Test
    void readsTheSqlInPlpgsqlAndSaysWhereItCannot() {
        Syntax body = Syntax.ofPlpgsql("""
                DECLARE n users.name%TYPE; r orders%ROWTYPE; m mood := 'ok'; c CURSOR FOR SELECT name FROM log;
                BEGIN
                    SELECT total INTO STRICT n FROM orders WHERE user_id = NEW.id;
                    FOR r IN SELECT id FROM users LOOP
                        IF EXISTS (SELECT FROM log WHERE name = n) THEN PERFORM total FROM orders; END IF;
                    END LOOP;
                    CASE WHEN true THEN UPDATE log SET name = '' RETURNING name INTO n; END CASE;
                    EXECUTE format('SELECT %I FROM users', n) USING 1;
                    RAISE NOTICE 'done';
                    RETURN QUERY SELECT user_id FROM orders;
                END""");
        assertThat(origins(body, List.of(new ColumnUse.Row("new", "", "users"), new ColumnUse.Row("old", "", "users")))
                        .filter(origin -> !origin.equals("?")))
                .containsExactly(
                        "users.name",
                        "log.name",
                        "orders.total",
                        "orders.user_id",
                        "users.id",
                        "users.id",
                        "log.name",
                        "orders.total",
                        "log.name",
                        "log.name",
                        "orders.user_id");
        assertThat(body.dynamicSql()).map(body::text).containsExactly("EXECUTE format('SELECT %I FROM users', n)");
        assertThat(names(body, Role.TYPE)).isEqualTo("mood");
        assertThat(names(body, Role.ROUTINE)).isEqualTo("format");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT extract(day FROM a), b IS DISTINCT FROM c, trim(both FROM d) FROM t | t
            SELECT FROM a, LATERAL f(x) y, (b CROSS JOIN ONLY s.c), LATERAL (TABLE d) z | a b c d
            SELECT FROM a JOIN b JOIN c ON true ON true, ROWS FROM (f(), g()) r, d FOR UPDATE OF a | a b c d
            WITH t AS (SELECT FROM t), u AS (TABLE t) SELECT FROM u, s.u, v | t u v
            SELECT (WITH t AS (SELECT) TABLE t) FROM t | t
            WITH t AS (SELECT) INSERT INTO t (a) TABLE t | t
            SELECT a and, b FROM t WINDOW w AS (), v AS (w ORDER BY c) | t
            """)
    void knowsWhereARelationStands(String sql, String expected) {
        assertThat(names(Syntax.of(sql), Role.RELATION)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a::int[] | int4[]
            CAST(a AS double precision) | float8
            a::float(10) | float4
            a::numeric(9) | numeric(9,0)
            a::char | bpchar(1)
            char 'abc' | bpchar
            a::national character varying(5) | varchar(5)
            a::timestamp(9) with time zone | timestamptz(6)
            interval '1' day to second(2) | interval day to second(2)
            a::app."Mood" ARRAY | Mood[]
            """)
    void readsTheTypeOfACast(String sql, String expected) {
        Node.Type type = ((Node.Cast) Syntax.of(sql).root()).type();
        assertThat(type.name() + type.modifier() + (type.array() ? "[]" : "")).isEqualTo(expected);
    }

    @Test
    void rewritesNamesAndNothingElse() {
        assertThat(Syntax.of("a(a) /* a */ || t.a::a || 'a'")
                        .rewriteNames((reference, part) ->
                                reference.role() == Role.COLUMN && part.value().equals("a") ? "B" : part.value()))
                .isEqualTo("a(\"B\") /* a */ || t.\"B\"::a || 'a'");
    }

    @Test
    void aMalformedTextHasAProblemAndAnOpaqueTree() {
        assertThat(Syntax.of("f(a, (b)").problem()).contains(new Syntax.Problem("this bracket is never closed", 1));
        assertThat(Stream.of("(".repeat(600) + ")".repeat(600), "NOT ".repeat(5000), "a" + "::b".repeat(5000), "'a"))
                .allSatisfy(sql -> assertThat(Syntax.of(sql).problem()).isPresent());
        assertThat(Syntax.of("a || ".repeat(20_000) + "a").references(Role.COLUMN))
                .hasSize(20_001);
    }

    private static Stream<String> origins(Syntax syntax, List<ColumnUse.Row> rows) {
        return syntax.columns((schema, relation) -> TABLES.get(relation), rows).stream()
                .map(use -> use.origins().isEmpty()
                        ? "?"
                        : use.origins().stream()
                                .map(origin -> origin.relation() + "." + origin.column())
                                .collect(joining("+")));
    }

    private static String names(Syntax syntax, Role role) {
        return syntax.references(role).stream()
                .map(reference -> reference.name().name())
                .collect(joining(" "));
    }
}
