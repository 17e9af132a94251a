package dev.pista.engine.workflow.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.Scripts;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdoptionTest {
    private static final Scope SCOPE = Scope.of(List.of("public"), Set.of());
    private static final Name USERS = new Name("public", "users");
    private static final String FILE = """
            -- The people.
            CREATE TABLE users (
                id int PRIMARY KEY,
                -- pista:renamed-from nick
                name text UNIQUE, -- shown to others
                age int -- in years
            );
            CREATE INDEX by_age ON users (age);
            COMMENT ON COLUMN users.age IS 'old';
            ALTER TABLE users ADD CONSTRAINT adult CHECK (age > 17), ADD CONSTRAINT alive CHECK (age < 150);
            GRANT SELECT ON users TO reader;

            CREATE TABLE other (n int);
            """;

    private static String adopt(String file, String source, ObjectId... ids) {
        return Adoption.adopt(
                        List.of(new SourceFile("a.sql", file)),
                        SCOPE,
                        Scripts.declared(source).schema(),
                        List.of(ids),
                        name -> true,
                        false)
                .getOrDefault("a.sql", file);
    }

    private static ObjectId member(Kind kind, String name) {
        return ObjectId.member(kind, USERS, name);
    }

    @Test
    void filesForTenantsGetBareNamesAndKeepTheirStrings() {
        Schema source = Scripts.declared(FILE + """
                CREATE TYPE mood AS ENUM ('low');
                CREATE TABLE extra (id serial, by int REFERENCES users, mood mood DEFAULT 'low'::public.mood, note text DEFAULT 'public.kept');
                COMMENT ON COLUMN extra.note IS 'a note';
                CREATE VIEW moods AS SELECT extra.mood FROM public.extra;
                """).schema();
        List<ObjectId> ids = List.of(
                ObjectId.of(Kind.TYPE, USERS.sibling("mood")),
                ObjectId.of(Kind.TABLE, USERS.sibling("extra")),
                ObjectId.of(Kind.VIEW, USERS.sibling("moods")));
        assertThat(Adoption.adopt(List.of(new SourceFile("a.sql", FILE)), SCOPE, source, ids, name -> false, true)
                        .get("a.sql"))
                .contains("CREATE TABLE extra", "'public.kept'")
                .containsOnlyOnce("public");
    }

    @Test
    void aNewColumnJoinsTheList() {
        assertThat(adopt(
                        FILE,
                        "CREATE TABLE users (mail text NOT NULL); COMMENT ON COLUMN users.mail IS 'm'",
                        member(Kind.COLUMN, "mail")))
                .isEqualTo(
                        FILE.replace(
                                "age int -- in years\n);",
                                "age int, -- in years\n    mail text NOT NULL\n);\nCOMMENT ON COLUMN public.users.mail IS 'm';"));
    }

    @Test
    void aChangedColumnKeepsItsConstraintsAndComments() {
        assertThat(adopt(FILE, "CREATE TABLE users (name varchar(9))", member(Kind.COLUMN, "name")))
                .isEqualTo(FILE.replace("name text UNIQUE", "name character varying(9) UNIQUE"));
    }

    @Test
    void aRemovedColumnTakesItsDirectiveAndCommaAlong() {
        assertThat(adopt(FILE, "CREATE TABLE users ()", member(Kind.COLUMN, "name")))
                .isEqualTo(
                        FILE.replace("    -- pista:renamed-from nick\n    name text UNIQUE, -- shown to others\n", ""));
    }

    @Test
    void aColumnThatOthersStillNameIsNotRemovedAlone() {
        assertThatThrownBy(() -> adopt(FILE, "CREATE TABLE users ()", member(Kind.COLUMN, "age")))
                .isInstanceOf(PistaException.class)
                .hasMessageContaining("column age referenced in index by_age");
        assertThat(adopt(
                        FILE,
                        "CREATE TABLE users ()",
                        member(Kind.COLUMN, "age"),
                        member(Kind.CONSTRAINT, "adult"),
                        member(Kind.CONSTRAINT, "alive"),
                        ObjectId.of(Kind.INDEX, USERS.sibling("by_age"))))
                .contains("name text UNIQUE -- shown to others\n);\nGRANT SELECT");
    }

    @Test
    void constraintsAreCutFromAColumnOrAClause() {
        assertThat(adopt(
                        FILE,
                        "CREATE TABLE users ()",
                        member(Kind.CONSTRAINT, "users_name_key"),
                        member(Kind.CONSTRAINT, "adult")))
                .isEqualTo(FILE.replace(" UNIQUE", "").replace(" ADD CONSTRAINT adult CHECK (age > 17),", ""));
    }

    @Test
    void aNewIndexFollowsItsTableInTheLineEndsOfTheFile() {
        String source = "CREATE TABLE users (name text); CREATE INDEX hotfix ON users (lower(name))";
        assertThat(adopt(FILE.replace("\n", "\r\n"), source, ObjectId.of(Kind.INDEX, USERS.sibling("hotfix"))))
                .isEqualTo(
                        FILE.replace("GRANT", "CREATE INDEX hotfix ON public.users USING btree (lower(name));\nGRANT")
                                .replace("\n", "\r\n"));
    }

    @Test
    void aRemovedTableTakesAllItsStatementsAlong() {
        assertThat(adopt(FILE, "", ObjectId.of(Kind.TABLE, USERS)))
                .isEqualTo("-- The people.\n\nCREATE TABLE other (n int);\n");
    }

    @Test
    void aReplacedTableKeepsGrantsThatAreNotManaged() {
        assertThat(adopt(FILE, "CREATE TABLE users (id int)", ObjectId.of(Kind.TABLE, USERS)))
                .startsWith(
                        "-- The people.\nCREATE TABLE public.users (\n    id integer\n);\nGRANT SELECT ON users TO reader;\n");
    }

    @Test
    void aNewObjectGoesAfterALastStatementThatLacksItsSemicolon() {
        assertThat(adopt("CREATE TABLE t ()", "CREATE VIEW v AS SELECT 1", ObjectId.of(Kind.VIEW, USERS.sibling("v"))))
                .isEqualTo("CREATE TABLE t ();\n\nCREATE OR REPLACE VIEW public.v AS\nSELECT 1;\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"14-types", "14-code", "15-newer"})
    void everyObjectCanBeAdoptedIntoAnEmptyFileAndOutOfItsOwn(String name) {
        Schema schema = Scripts.declared(Scripts.text(name)).schema();
        ObjectId[] ids = schema.objects().stream()
                .filter(object -> !(object instanceof DefaultPrivileges))
                .map(SchemaObject::id)
                .toArray(ObjectId[]::new);
        String filled = adopt("", Scripts.text(name), ids);
        assertThat(Scripts.declared(filled).schema().objects())
                .extracting(SchemaObject::id)
                .containsExactlyInAnyOrder(ids);
        assertThat(Scripts.declared(adopt(filled, "", ids)).schema().objects()).isEmpty();
    }
}
