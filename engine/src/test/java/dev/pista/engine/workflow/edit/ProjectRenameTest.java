package dev.pista.engine.workflow.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.apply.Applier;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.SourceFile;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectRenameTest {
    private static final String CLUB = """
            CREATE TYPE mood AS ENUM ('glad');
            CREATE SEQUENCE counter;
            CREATE FUNCTION twice(n integer) RETURNS integer IMMUTABLE LANGUAGE sql AS 'SELECT n * 2';
            CREATE TABLE players (
                id integer PRIMARY KEY DEFAULT nextval('counter'),
                shirt integer CHECK (twice(shirt) > 0),
                feeling mood
            );
            CREATE TABLE laundry (shirt integer, owner integer REFERENCES players (id));
            CREATE INDEX by_shirt ON players (shirt) WHERE shirt > 1;
            COMMENT ON COLUMN players.shirt IS 'The shirt of the players';
            COMMENT ON FUNCTION twice(integer) IS 'Doubles';
            CREATE VIEW squad AS SELECT p.shirt, l.shirt AS washed FROM players p JOIN laundry l ON l.owner = p.id;
            CREATE RULE swap AS ON UPDATE TO squad DO INSTEAD UPDATE players SET shirt = NEW.shirt;
            CREATE FUNCTION wearing(n integer) RETURNS bigint LANGUAGE sql
                AS 'SELECT count(*) FROM players WHERE ''x'' <> '''' AND twice(shirt) = n';
            CREATE FUNCTION highest() RETURNS integer BEGIN ATOMIC SELECT max(shirt) FROM players; END;
            CREATE FUNCTION washed() RETURNS bigint LANGUAGE sql AS $$SELECT count(shirt) FROM laundry$$;
            CREATE FUNCTION total() RETURNS bigint LANGUAGE plpgsql AS $body$
            DECLARE p players%ROWTYPE; r record; m mood := 'glad'; sum bigint := 0;
            BEGIN
                INSERT INTO players (id, shirt) VALUES (nextval('counter'), 4) RETURNING * INTO p;
                FOR r IN SELECT * FROM players LOOP sum := sum + r.shirt; END LOOP;
                RETURN sum + twice(p.shirt) + (SELECT count(*) FROM squad);
            END $body$;
            CREATE FUNCTION raise() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.shirt := NEW.shirt + 1; RETURN NEW; END$$;
            CREATE TRIGGER higher BEFORE INSERT ON players FOR EACH ROW WHEN (NEW.shirt > 0) EXECUTE FUNCTION raise();
            """;

    private static ObjectId at(String text, String before) {
        assertThat(text).contains(before);
        return new Usages(Plans.parse(text))
                .at("schema.sql", text.indexOf(before) + before.length() - 1)
                .orElseThrow();
    }

    private static ProjectRename rename(String text, String before, String name, @Nullable Plan plan) {
        return ProjectRename.of(
                at(text, before),
                name,
                List.of(new SourceFile("schema.sql", text)),
                files -> new SchemaParser().parse(files, List.of("public")),
                plan);
    }

    /** PostgreSQL is the judge: the files must load, the plan must keep the rows, and the routines must still work. */
    @ParameterizedTest
    @CsvSource({
        "ON players (shirt, Number",
        "TABLE players, team",
        "REFERENCES players (id, key_",
        "CHECK (twice, doubled",
        "m mood, temper",
        "SEQUENCE counter, numbers",
        "FROM squad, lineup",
        "EXECUTE FUNCTION raise, lift"
    })
    void everythingStillWorksAfterARename(String place, String name) {
        ProjectRename rename = rename(CLUB, place, name, null);
        String renamed = rename.texts().get("schema.sql");
        assertThat(rename.doubts()).isEmpty();
        try (TestDatabase database = TestPostgres.create(CLUB + "INSERT INTO players (shirt) VALUES (1);")) {
            Plan plan = Plans.of(database, renamed);
            assertThat(plan.warnings()).as(renamed).isEmpty();
            assertThat(new Applier(database.target(), ApplyOptions.DEFAULTS)
                            .apply(connection -> plan, new Cancellation(), event -> {})
                            .error())
                    .isNull();

            assertThat(database.query("SELECT total(), washed()")).as(renamed).containsExactly("17|0");
            assertThat(database.query("SELECT wearing(4), highest()")).containsExactly("1|5");
            assertThat(Plans.of(database, renamed).steps()).isEmpty();
        }
    }

    @Test
    void aColumnIsToldFromItsNamesake() {
        assertThat(at(CLUB, "SELECT count(shirt").label()).isEqualTo("public.laundry.shirt");
        assertThat(at(CLUB, "'''' AND twice(shirt").label()).isEqualTo("public.players.shirt");
        assertThat(at(CLUB, "BEGIN NEW.shirt").label()).isEqualTo("public.players.shirt");
        assertThat(new Usages(Plans.parse(CLUB)).of(at(CLUB, "laundry (shirt")))
                .extracting(usage -> usage.position().line() + (usage.declares() ? " declares" : ""))
                .containsExactly("9 declares", "13", "18");
        assertThat(rename(CLUB, "ON players (shirt", "number", null).texts().get("schema.sql"))
                .contains(
                        "    -- pista:renamed-from shirt\n    number integer",
                        "'The shirt of the players'",
                        "SELECT p.number AS shirt, l.shirt");
    }

    @Test
    void whatCannotBeFollowedIsListedAndLeft() {
        String text = """
                CREATE TABLE a (x integer);
                CREATE TABLE b (x integer);
                CREATE VIEW joined AS SELECT 1 AS one FROM a JOIN b USING (x);
                CREATE VIEW starred AS SELECT * FROM a;
                CREATE FUNCTION built() RETURNS void LANGUAGE plpgsql AS $$BEGIN EXECUTE 'SELECT x FROM a'; END$$;
                CREATE FUNCTION clash(y integer) RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM a WHERE x = y';
                CREATE FUNCTION shared() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.x := 1; RETURN NEW; END';
                CREATE TRIGGER t BEFORE INSERT ON a FOR EACH ROW EXECUTE FUNCTION shared();
                CREATE TRIGGER t BEFORE INSERT ON b FOR EACH ROW EXECUTE FUNCTION shared();
                """;

        ProjectRename rename = rename(text, "TABLE a (x", "y", null);

        assertThat(rename.doubts()).extracting(usage -> usage.position().line()).containsExactly(3, 4, 5, 6, 7);
        assertThat(rename.texts().get("schema.sql")).endsWith(text.substring(text.indexOf("CREATE TABLE b")));
    }

    @Test
    void theDirectiveNamesWhatTheDatabaseHas() {
        String pending = "CREATE TABLE t (\n    -- pista:renamed-from a\n    b integer,\n    fresh integer\n);\n";
        try (TestDatabase database = TestPostgres.create("CREATE TABLE t (a integer)")) {
            Plan plan = Plans.of(database, pending);

            assertThat(rename(pending, "    b", "c", plan).texts()).containsValue(pending.replace("b int", "c int"));
            assertThat(rename(pending, "fresh", "newer", plan).texts())
                    .containsValue(pending.replace("fresh", "newer"));
            assertThat(rename(pending, "    b", "a", plan).texts())
                    .containsValue("CREATE TABLE t (\n    a integer,\n    fresh integer\n);\n");
            database.execute("ALTER TABLE t RENAME a TO b");
            assertThat(rename(pending, "    b", "c", Plans.of(database, pending))
                            .texts())
                    .containsValue(pending.replace("b int", "c int").replace("from a", "from b"));
        }
    }

    @Test
    void aNameThatIsTakenIsRefused() {
        assertThatThrownBy(() -> rename(CLUB, "TABLE players", "laundry", null))
                .hasMessageContaining("already declare table public.laundry");
        assertThatThrownBy(() -> rename(CLUB, "TABLE players", "squad", null))
                .hasMessageContaining("would have an error");
    }
}
