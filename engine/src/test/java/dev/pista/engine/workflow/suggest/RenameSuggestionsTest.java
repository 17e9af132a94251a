package dev.pista.engine.workflow.suggest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.session.OfflinePlanner;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RenameSuggestionsTest {
    private static Declarations parse(String sql) {
        return new SchemaParser()
                .parse(List.of(new SourceFile("schema.sql", sql)), List.of("public"))
                .declarations();
    }

    private static List<String> suggestions(String before, String after) {
        Declarations current = parse(before);
        Declarations desired = parse(after);
        Plan plan = OfflinePlanner.plan(current, desired, PlanOptions.of(Scope.of(List.of("public"), Set.of())));
        return RenameSuggestions.find(current.schema(), desired, plan).stream()
                .map(rename -> rename.to().label() + ": " + rename.directive())
                .toList();
    }

    @Test
    void aColumnInThePlaceOfAnotherIsOfferedEvenWithAWiderType() {
        assertThat(suggestions(
                        "CREATE TABLE t (id int, \"Mail\" varchar(20));", "CREATE TABLE t (id int, contact text);"))
                .containsExactly("public.t.contact: renamed-from \"Mail\"");
    }

    @Test
    void eachColumnIsPairedWithItsClosest() {
        assertThat(suggestions(
                        "CREATE TABLE t (first_nm text, last_nm text);",
                        "CREATE TABLE t (last_name text, first_name text);"))
                .containsExactlyInAnyOrder(
                        "public.t.first_name: renamed-from first_nm", "public.t.last_name: renamed-from last_nm");
    }

    @Test
    void unlikeObjectsAreNotOffered() {
        assertThat(suggestions(
                        "CREATE TABLE t (note text, id int); CREATE TABLE logs (at date);",
                        "CREATE TABLE t (id int, born date); CREATE TABLE tags (name text);"))
                .isEmpty();
    }

    @Test
    void aTableIsKnownByItsColumns() {
        assertThat(suggestions(
                        "CREATE TABLE users (id int, email text);",
                        "CREATE TABLE accounts (id int, email text, born date);"))
                .containsExactly("public.accounts: renamed-from users");
    }

    @Test
    void aDeclaredRenameIsNotOfferedAgainButTheColumnsOfItsTableAre() {
        String after = """
                -- pista:renamed-from users
                CREATE TABLE accounts (
                    -- pista:renamed-from id
                    account_id int,
                    email_address text
                );
                """;
        assertThat(suggestions("CREATE TABLE users (id int, email text);", after))
                .containsExactly("public.accounts.email_address: renamed-from email");
    }

    @Test
    void anIndexIsOfferedOnlyIfItIsTheSame() {
        String table = "CREATE TABLE t (a int, b int); ";
        assertThat(suggestions(
                        table + "CREATE INDEX old ON t (a);",
                        table + "CREATE INDEX other ON t (b); CREATE INDEX same ON t (a);"))
                .containsExactly("public.same: renamed-from old");
    }
}
