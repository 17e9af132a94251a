package dev.pista.engine.workflow.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Hazard;
import dev.pista.engine.schema.Scope;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectTest {
    @TempDir
    Path folder;

    private Project load(String yaml) throws IOException {
        Files.writeString(folder.resolve(Project.FILE_NAME), yaml);
        return Project.load(folder);
    }

    @Test
    void opensAVersion1File() throws IOException {
        try (InputStream sample = ProjectTest.class.getResourceAsStream("version-1.yml")) {
            Config config = load(new String(sample.readAllBytes(), UTF_8)).config();

            assertThat(config.list(ConfigKey.FILES)).containsExactly("schema");
            assertThat(config.scope().schemas()).containsExactly("app", "no");
            assertThat(config.scope().managed()).containsExactly(Scope.Managed.ROUTINES);
            assertThat(config.scope().exclude()).containsExactly("/^tmp_\\d{1,3}$/");
            assertThat(config.planOptions().allowedDrops()).containsOnly(DropKind.INDEX, DropKind.FOREIGN_KEY);
            assertThat(config.planOptions().switches()).containsExactly(PlanOptions.Switch.ONLINE);
            assertThat(config.refusedHazards()).containsExactly(Hazard.REWRITE, Hazard.BLOCKS_READS);
            assertThat(config.schemaMap().pairs()).isEqualTo(Map.of("app", "public"));
            assertThat(config.duration(ConfigKey.EXCLUSIVE_WAIT)).contains(Duration.ZERO);
            assertThat(config.duration(ConfigKey.LOCK_TIMEOUT)).contains(Duration.ofMillis(500));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            zebra: 1~version: 2~config: x     | pista.yml: unknown config key(s): config, version, zebra
            format-version: 2~zebra: 1        | pista.yml:1: format-version is 2, and this pista reads 1
            online: true~online: false        | pista.yml:2: online is set twice
            force: true                       | pista.yml:1: force cannot be set
            ~lock-timeout: 5                  | pista.yml:2: lock-timeout: invalid duration
            allow-drop: [tables]              | pista.yml:1: allow-drop: must be one of all, table
            online: [true]                    | pista.yml:1: online: expected a single value
            - online                          | pista.yml:1: expected a map
            with-tx: true~try-tx: true        | pista.yml: --with-tx and --try-tx can't be used together
            password: s3cret: x               | pista.yml:1: not valid YAML
            password: *s3cret                 | pista.yml:1: not valid YAML: a value that starts with * needs quotes
            online:\u00A0true~with-tx: true       | pista.yml:2: not valid YAML: mapping values are not allowed here (the file holds a no-break space
            """)
    void aMistakeIsNamed(String yaml, String message) {
        assertThatThrownBy(() -> load(yaml.replace('~', '\n')))
                .hasMessageStartingWith(message)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void savingChangesOnlyWhatChangedAndWritesNoSecret() throws IOException {
        Config config = load("# Ours\r\nschemas:\r\n  - a\r\n\r\n# Careful\r\nonline: yes # always\r\ntiming: true\r\n")
                .config()
                .with(ConfigKey.SCHEMAS, List.of("a", "no"))
                .without(ConfigKey.TIMING)
                .with(ConfigKey.LOCK_RETRIES, "3")
                .with(ConfigKey.PASSWORD, "s3cret")
                .with(ConfigKey.CONN_STRING, "postgres://u:s3cret@h/d");
        new Project(folder, config).save();

        assertThat(Files.readString(folder.resolve(Project.FILE_NAME))).isEqualTo("""
                        # Ours
                        format-version: 1
                        schemas:
                          - a
                          - 'no'

                        # Careful
                        online: yes # always
                        lock-retries: 3
                        """.replace("\n", "\r\n"));
    }

    @Test
    void aLayoutThatCannotBeEditedIsLeftAlone() throws IOException {
        Config config = load("{online: true, timing: true}").config().without(ConfigKey.TIMING);
        assertThatThrownBy(new Project(folder, config)::save).hasMessageContaining("edit it by hand");
        assertThat(folder.resolve(Project.FILE_NAME)).hasContent("{online: true, timing: true}");
    }

    @Test
    void aScopeSurvivesSaving() {
        Scope scope = Scope.of(List.of("app", "Odd: name"), EnumSet.allOf(Scope.Managed.class));
        new Project(folder, Project.configFor(scope)).save();
        assertThat(Project.load(folder).config().scope()).isEqualTo(scope);
    }

    @Test
    void preSqlIsNotPartOfTheSchema() throws IOException {
        Files.writeString(folder.resolve("a.sql"), "");
        Files.writeString(folder.resolve("pre.sql"), "SET ROLE owner;");
        Project project = load("pre-sql-file: pre.sql");
        assertThat(project.files()).containsExactly(folder.resolve("a.sql"));
        assertThat(project.config().preSql(folder).always()).isEqualTo("SET ROLE owner;");
    }

    @Test
    void commasSplitListsButNotRegularExpressions() {
        assertThat(ConfigValues.split(ConfigKey.INCLUDE, "a*,/x{1,2}/,b\\,c")).containsExactly("a*", "/x{1,2}/", "b,c");
    }
}
