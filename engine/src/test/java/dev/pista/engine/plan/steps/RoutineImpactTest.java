package dev.pista.engine.plan.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.util.List;
import org.junit.jupiter.api.Test;

class RoutineImpactTest {
    private static final String LAUNDRY = "CREATE TABLE laundry (shirt integer);\n";
    private static final String PLAYERS = "CREATE TABLE players (id integer, shirt integer);\n";

    private static List<String> warnings(String before, String after, String routines) {
        try (TestDatabase database = TestPostgres.create(before + routines)) {
            return Plans.of(database, routines + after).warnings().stream()
                    .map(warning -> (warning.position() == null
                                    ? ""
                                    : warning.position().line() + ": ")
                            + warning.message())
                    .toList();
        }
    }

    @Test
    void aRenamedColumnIsFollowedThroughAliasesRowsAndTriggers() {
        String renamed = "CREATE TABLE players (id integer,\n-- pista:renamed-from shirt\nnumber integer);\n";

        assertThat(warnings(PLAYERS + LAUNDRY, renamed + LAUNDRY, """
                CREATE FUNCTION aliased() RETURNS void LANGUAGE plpgsql AS $$BEGIN
                    UPDATE players x SET shirt = 0; END$$;
                CREATE FUNCTION held() RETURNS integer LANGUAGE plpgsql AS $$DECLARE p players%ROWTYPE; BEGIN RETURN p.shirt; END$$;
                CREATE FUNCTION other() RETURNS bigint LANGUAGE sql AS $$SELECT count(l.shirt) FROM laundry l, players /* shirt */$$;
                CREATE FUNCTION local() RETURNS integer LANGUAGE plpgsql AS $$DECLARE shirt integer; p players; BEGIN RETURN shirt; END$$;
                CREATE FUNCTION built() RETURNS void LANGUAGE plpgsql AS $$BEGIN EXECUTE 'SELECT shirt FROM players'; END$$;
                CREATE FUNCTION anything(q text) RETURNS void LANGUAGE plpgsql AS $$BEGIN EXECUTE q; END$$;
                CREATE FUNCTION fired() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.shirt := 1; RETURN NEW; END';
                CREATE TRIGGER t BEFORE INSERT ON players FOR EACH ROW EXECUTE FUNCTION fired();
                """))
                .containsExactly(
                        "1: function public.aliased() still uses column public.players.shirt, which this plan renames to public.players.number (line 2 of its body)",
                        "3: function public.held() still uses column public.players.shirt, which this plan renames to public.players.number (line 1 of its body)",
                        "6: function public.built() may use column public.players.shirt, which this plan renames to public.players.number, in dynamic SQL (line 1 of its body)",
                        "8: function public.fired() still uses column public.players.shirt, which this plan renames to public.players.number (line 1 of its body)",
                        "dynamic SQL hides whether public.anything(text) uses what this plan drops, renames or retypes");
    }

    @Test
    void dropsAndRetypesOfEachKindAreNamed() {
        String before = PLAYERS + LAUNDRY + """
                CREATE SEQUENCE counter;
                CREATE TYPE mood AS ENUM ('glad', 'sad');
                CREATE VIEW squad AS SELECT id, 1 AS one FROM players;
                CREATE FUNCTION gone(integer) RETURNS integer LANGUAGE sql AS 'SELECT 1';
                """;
        String after = """
                CREATE TABLE players (id integer, shirt bigint);
                CREATE TYPE mood AS ENUM ('glad');
                CREATE VIEW squad AS SELECT id FROM players;
                """;

        assertThat(warnings(before, after, """
                CREATE FUNCTION f() RETURNS void LANGUAGE plpgsql AS $$DECLARE m mood := 'sad'; BEGIN
                    PERFORM shirt FROM players;
                    DELETE FROM laundry;
                    PERFORM nextval('counter');
                    PERFORM gone(one) FROM squad;
                END$$;
                """))
                .map(text -> text.replace("1: function public.f() ", ""))
                .containsExactly(
                        "still uses column public.players.shirt, which this plan changes from integer to bigint (line 2 of its body)",
                        "still uses table public.laundry, which this plan drops (line 3 of its body)",
                        "still uses sequence public.counter, which this plan drops (line 4 of its body)",
                        "still uses routine public.gone(integer), which this plan drops (line 5 of its body)",
                        "still uses column public.squad.one, which this plan removes (line 5 of its body)",
                        "may still use the value 'sad' of public.mood, which this plan removes (line 1 of its body)");
    }

    @Test
    void aBodyThatHasFollowedTheRenameIsNotNamed() {
        String function = "CREATE FUNCTION f() RETURNS bigint LANGUAGE sql AS 'SELECT count(shirt) FROM %s';\n";
        try (TestDatabase database = TestPostgres.create(PLAYERS + function.formatted("players"))) {
            String renamed = "-- pista:renamed-from players\n" + PLAYERS.replace("players", "squad");

            assertThat(Plans.of(database, renamed + function.formatted("squad")).warnings())
                    .isEmpty();
            assertThat(Plans.of(database, renamed + function.formatted("players"))
                            .warnings())
                    .singleElement()
                    .asString()
                    .contains("still uses table public.players, which this plan renames to public.squad");
        }
    }
}
