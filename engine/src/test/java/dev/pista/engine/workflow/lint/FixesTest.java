package dev.pista.engine.workflow.lint;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.project.Config;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FixesTest {
    static String applied(Fix fix, String schema) {
        return requireNonNull(Fixes.apply(fix, List.of(new SourceFile("schema.sql", schema)), Config.EMPTY)
                .get("schema.sql"));
    }

    private static String offered(String schema, String rule) {
        return applied(
                requireNonNull(LintRulesTest.findings(schema, rule).get(0).fix()), schema);
    }

    private static String mended(String schema) {
        return Fixes.applyCertain(List.of(new SourceFile("schema.sql", schema)), Config.EMPTY)
                .texts()
                .getOrDefault("schema.sql", schema);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void mendsIndexesAndLeavesAllOtherText(String lineEnd) {
        String before = """
                CREATE TABLE public.orgs (id bigint PRIMARY KEY); -- tenants
                create   table "Users" (id bigint PRIMARY KEY, org bigint REFERENCES orgs, UNIQUE (id, org));
                -- about again
                CREATE INDEX again ON orgs (id); -- why?
                -- pista:concurrently
                CREATE UNIQUE INDEX once_more ON orgs (id);
                CREATE SEQUENCE posts_org_author_idx;
                CREATE TABLE public.posts (id int PRIMARY KEY, org bigint REFERENCES orgs, author bigint, editor bigint REFERENCES "Users",
                    FOREIGN KEY (org, author) REFERENCES "Users" (org, id))""";
        String after = """
                CREATE TABLE public.orgs (id bigint PRIMARY KEY); -- tenants
                create   table "Users" (id bigint PRIMARY KEY, org bigint REFERENCES orgs, UNIQUE (id, org));
                CREATE INDEX "Users_org_idx" ON "Users" (org);
                -- about again
                -- why?
                CREATE SEQUENCE posts_org_author_idx;
                CREATE TABLE public.posts (id int PRIMARY KEY, org bigint REFERENCES orgs, author bigint, editor bigint REFERENCES "Users",
                    FOREIGN KEY (org, author) REFERENCES "Users" (org, id));
                CREATE INDEX posts_org_author_idx1 ON public.posts (org, author);
                CREATE INDEX posts_editor_idx ON public.posts (editor);""";
        assertThat(mended(before.replace("\n", lineEnd))).isEqualTo(after.replace("\n", lineEnd));
        assertThat(LintRulesTest.findings(after)).isEmpty();
    }

    @Test
    void aCopyIsMendedAtItsOriginal() {
        String schema = """
                CREATE TABLE a (id int PRIMARY KEY);
                CREATE INDEX again ON a (id);
                CREATE TABLE b (LIKE a INCLUDING ALL);
                """;
        assertThat(LintRulesTest.findings(schema)).hasSize(2);
        assertThat(mended(schema)).isEqualTo(schema.replace("CREATE INDEX again ON a (id);\n", ""));
    }

    @Test
    void anIndexFollowsTheRenameOfItsColumnAndTakesNoNameFromAnother() {
        String schema = """
                CREATE TABLE a (id int PRIMARY KEY, up int REFERENCES a);
                ALTER TABLE a RENAME up TO parent;
                CREATE INDEX ON a (id);
                CREATE INDEX ON a (id) WHERE id > 9;
                """;
        assertThat(mended(schema)).isEqualTo(schema + "\nCREATE INDEX a_parent_idx ON a (parent);\n");
    }

    @Test
    void whatNeedsAChoiceIsLeft() {
        String schema = """
                CREATE TABLE t (id bigint PRIMARY KEY, next integer UNIQUE REFERENCES t);
                ALTER TABLE t ADD CONSTRAINT named UNIQUE (id);
                CREATE INDEX clustered ON t (id);
                ALTER TABLE t CLUSTER ON clustered;
                CREATE INDEX explained ON t (next);
                COMMENT ON INDEX explained IS 'kept for a reason';
                CREATE POLICY own ON t USING (true);
                CREATE TABLE keyless (a int);
                CREATE TABLE late (id int NOT NULL);
                CREATE UNIQUE INDEX needed_first ON late (id);
                CREATE TABLE early (id int PRIMARY KEY REFERENCES late (id));
                ALTER TABLE late ADD PRIMARY KEY (id);
                """;
        assertThat(mended(schema)).isEqualTo(schema);
        assertThat(LintRulesTest.findings(schema)).hasSize(7);
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "FK_NEEDS_INDEX",
                "FK_SAME_TYPE",
                "DUPLICATE_FOREIGN_KEY",
                "DUPLICATE_INDEX",
                "REDUNDANT_INDEX",
                "POLICY_NEEDS_ROW_SECURITY",
                "VIEW_BYPASSES_ROW_SECURITY",
                "DEFINER_NEEDS_SEARCH_PATH",
                "PREFER_BIGINT_KEY"
            })
    void anOfferedFixSettlesItsFinding(LintRule rule) {
        assertThat(LintRulesTest.findings(offered(rule.example(), rule.label()), rule.label()))
                .isEmpty();
    }

    @Test
    void wideningReachesTheSequenceThePartitionsAndEveryReference() {
        String before = """
                CREATE SEQUENCE ids AS integer MAXVALUE 2147483647;
                CREATE TABLE orders (
                    id INT NOT NULL DEFAULT nextval('ids') PRIMARY KEY, -- the key
                    quantity int
                );
                CREATE TABLE notes (
                    id serial PRIMARY KEY REFERENCES orders,
                    wide bigint REFERENCES orders
                ) PARTITION BY HASH (id);
                CREATE TABLE some_notes PARTITION OF notes FOR VALUES WITH (MODULUS 1, REMAINDER 0);
                CREATE TABLE likes (note int4 REFERENCES notes, stars int);
                """;
        String after = """
                CREATE SEQUENCE ids AS bigint NO MAXVALUE;
                CREATE TABLE orders (
                    -- pista:online
                    id BIGINT NOT NULL DEFAULT nextval('ids') PRIMARY KEY, -- the key
                    quantity int
                );
                CREATE TABLE notes (
                    -- pista:online
                    id bigserial PRIMARY KEY REFERENCES orders,
                    wide bigint REFERENCES orders
                ) PARTITION BY HASH (id);
                CREATE TABLE some_notes PARTITION OF notes FOR VALUES WITH (MODULUS 1, REMAINDER 0);
                CREATE TABLE likes (
                    -- pista:online
                    note bigint REFERENCES notes, stars int);
                """;
        assertThat(offered(before, "prefer-bigint-key")).isEqualTo(after);
    }

    @Test
    void aTypeThatIsSetElsewhereIsNamedAndNothingChanges() {
        Fix widen = new Fix.Widen(ObjectId.member(Kind.COLUMN, new Name("public", "t"), "id"));
        assertThatThrownBy(() -> applied(widen, "CREATE DOMAIN d AS int; CREATE TABLE t (id d PRIMARY KEY);"))
                .hasMessageContaining("has the domain public.d");
        assertThatThrownBy(() -> applied(widen, "CREATE TABLE o (id int); CREATE TABLE t (LIKE o);"))
                .hasMessageContaining("public.t.id is set outside its own definition");
    }
}
