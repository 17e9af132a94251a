package dev.pista.engine.schema.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.PistaException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaMapTest {
    private static final SchemaMap MAP = SchemaMap.parse(List.of("app=Live", "a=b", "b=a"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT App.f(x)::app.mood FROM "app".t           | SELECT "Live".f(x)::"Live".mood FROM "Live".t
            SELECT a.f(), b.g()                              | SELECT b.f(), a.g()
            nextval('app.s'::regclass)                       | nextval('"Live".s'::regclass)
            url = 'app.example.com' /* app.t */              | url = 'app.example.com' /* app.t */
            SELECT app.id FROM app.app                       | SELECT app.id FROM "Live".app
            SELECT a.id FROM app.t a JOIN a.u AS b ON b.ok   | SELECT a.id FROM "Live".t a JOIN b.u AS b ON b.ok
            DECLARE r app.t%ROWTYPE; BEGIN EXECUTE 'TRUNCATE app.t'; END | DECLARE r "Live".t%ROWTYPE; BEGIN EXECUTE 'TRUNCATE "Live".t'; END
            DO $x$ BEGIN DELETE FROM app.t; END $x$          | DO $x$ BEGIN DELETE FROM "Live".t; END $x$
            GRANT USAGE ON SCHEMA app TO app                 | GRANT USAGE ON SCHEMA "Live" TO app
            """)
    void renamesSchemasButNeitherAliasesNorData(String sql, String mapped) {
        assertThat(MAP.applyToSql(sql)).isEqualTo(mapped);
    }

    @Test
    void renamesThroughoutTheModel() {
        Name name = new Name("app", "d");
        Domain domain = new Domain(name, TypeRef.of(new Name("a", "e")), null, new Expression("app.f()"), true);
        Schema mapped = MAP.apply(
                new Schema(List.of(new Namespace("app"), domain), Map.of(domain.id(), "app.d"), Map.of(), Map.of()));

        Domain expected = new Domain(
                new Name("Live", "d"), TypeRef.of(new Name("b", "e")), null, new Expression("\"Live\".f()"), true);
        assertThat(mapped.objects()).containsExactly(new Namespace("Live"), expected);
        assertThat(mapped.comments()).isEqualTo(Map.of(expected.id(), "app.d"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "=b", "a=", "a=c;b=c", "a=b;a=c"})
    void refusesAnUnclearMap(String text) {
        assertThatThrownBy(() -> SchemaMap.parse(List.of(text.split(";")))).isInstanceOf(PistaException.class);
    }
}
