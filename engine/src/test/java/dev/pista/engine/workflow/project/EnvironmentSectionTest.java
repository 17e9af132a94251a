package dev.pista.engine.workflow.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pista.engine.source.files.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvironmentSectionTest {
    private static final String FILE = """
            format-version: 1
            # Where it runs.
            environments:
              production:   # the real one
                after: staging
                # Two shards.
                conn-string:
                  - service=eu
                  - service=us
                tenants: /^t_\\d{1,3}$/
                online: true

              staging: {conn-string: service=staging}
            lock-timeout: 2s
            """;

    @TempDir
    Path folder;

    private Project load(String yaml) {
        AtomicFiles.write(folder.resolve(Project.FILE_NAME), yaml);
        return Project.load(folder);
    }

    private String text() throws IOException {
        return Files.readString(folder.resolve(Project.FILE_NAME));
    }

    private static Environment simple(String name, String connection) {
        return new Environment(name, null, List.of(connection), List.of(), List.of(), List.of(), false, Config.EMPTY);
    }

    @Test
    void environmentsStandInTheOrderOfPromotionWithTheirOwnOptions() {
        Project project = load(FILE);
        Environments environments = project.environments();
        assertThat(environments.all())
                .extracting(Environment::name, Environment::production)
                .containsExactly(tuple("staging", false), tuple("production", true));
        Environment production = environments.named("production");
        assertThat(production.connectionStrings()).containsExactly("service=eu", "service=us");
        assertThat(production.tenants()).containsExactly("/^t_\\d{1,3}$/");
        assertThat(production.optionsOver(project.config()).keys())
                .containsExactlyInAnyOrder(ConfigKey.ONLINE, ConfigKey.LOCK_TIMEOUT);
        assertThatThrownBy(() -> environments.named("prod"))
                .hasMessage("there is no environment \"prod\"; the project has staging, production");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a: {conn-string: host=a, after: b}~b: {conn-string: host=b, after: a} | 3: after forms a cycle: a after b after a
            a: {conn-string: host=a, after: a}                 | 2: after forms a cycle: a after a
            a: {conn-string: host=a, after: z}                 | 2: after: there is no environment "z"; the project has a
            a: {conn-string: "postgres://u:s3cret@h/d"}        | 2: a project's file must hold no password
            a: {conn-string: [host=a, password=s3cret]}        | 2: a project's file must hold no password
            a: {conn-string: sslpassword=s3cret}               | 2: a project's file must hold no password
            a: {conn-string: host=a, password: s3cret}         | 2: a project's file must hold no password
            a: {conn-string: host=a, password-command: s3cret} | 2: unknown key in environment a: password-command
            a: {conn-string: ssh_config=x}                     | 2: conn-string: invalid connection string
            a: {conn-string: host=a, allow-ssh: true}          | 2: allow-ssh cannot be set in a config file
            a: {conn-string: host=a, skip-after: true}         | 2: skip-after cannot be set in a config file
            a: {conn-string: ""}                               | 2: conn-string: a connection string is empty
            a: {tenants: x}                                    | 2: environment a needs a conn-string
            a: {conn-string: host=a, tenants: }                | 2: tenants: expected a pattern
            a: {conn-string: host=a, databases: /(/}           | 2: databases: invalid pattern
            a: {conn-string: host=a, jobs: 0}                  | 2: jobs: must be at least 1
            a: host=a                                          | 2: a: expected a map of options
            a: {conn-string: host=a}~a: {conn-string: host=b}  | 3: a is set twice
            """)
    void aMistakeIsNamedWithItsLine(String entries, String message) {
        Project project = load("environments:\n  " + entries.replace("~", "\n  "));
        assertThatThrownBy(project::environments)
                .hasMessageStartingWith("pista.yml:" + message)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aPasswordForTheWholeProjectIsRefusedOnlyBesideEnvironments() {
        assertThat(load("password: s3cret").environments().all()).isEmpty();
        assertThatThrownBy(load("password: s3cret\nenvironments: {a: {conn-string: host=a}}")::environments)
                .hasMessageContaining("pista.yml:1: a project's file must hold no password");
    }

    @Test
    void savingOtherOptionsKeepsTheSection() throws IOException {
        Project project = load(FILE);
        new Project(folder, project.config().with(ConfigKey.LOCK_TIMEOUT, "5s").with(ConfigKey.TRY_TX, true)).save();
        assertThat(text()).isEqualTo(FILE.replace("2s", "5s") + "try-tx: true\n");
    }

    @Test
    void anEditChangesOnlyItsOwnLines() throws IOException {
        Project project = load(FILE.replace("\n", "\r\n"));
        Environment old = project.environments().named("production");
        project.saveEnvironment(
                "production",
                new Environment(
                        "eu: main",
                        "staging",
                        old.connectionStrings(),
                        List.of(),
                        List.of("*"),
                        List.of(),
                        true,
                        old.options()));
        assertThat(text())
                .isEqualTo(FILE.replace("production:", "'eu: main':")
                        .replaceFirst(" *tenants.*\n", "")
                        .replace("online: true\n", "online: true\n    databases: '*'\n    production: true\n")
                        .replace("\n", "\r\n"));
    }

    @Test
    void thoseThatComeAfterFollowARenameAndARemoval() {
        Project project = load(FILE);
        project.saveEnvironment("staging", simple("test", "service=staging"));
        assertThat(project.environments().named("production").after()).isEqualTo("test");
        project.saveEnvironment("test", null);
        assertThat(project.environments().all())
                .singleElement()
                .extracting(Environment::after)
                .isNull();
        project.saveEnvironment("production", null);
        project.saveEnvironment(null, simple("qa", "host=qa"));
        project.saveEnvironment(null, simple("no", "host=no"));
        assertThat(project.environments().all()).extracting(Environment::name).containsExactly("qa", "no");
    }

    @Test
    void nothingIsWrittenThatWouldNotBeRead() throws IOException {
        Project project = load(FILE);
        assertThatThrownBy(() -> project.saveEnvironment(null, simple("qa", "password=s3cret")))
                .hasMessageContaining("no password");
        assertThatThrownBy(() -> project.saveEnvironment(null, simple("staging", "host=a")))
                .hasMessageContaining("already");
        assertThatThrownBy(() -> project.saveEnvironment(
                        "staging", simple("staging", "host=a").withAfter("production")))
                .hasMessageContaining("cycle");
        assertThat(text()).isEqualTo(FILE);
        assertThatThrownBy(() -> load("{format-version: 1, environments: {a: {conn-string: host=a}}}")
                        .saveEnvironment(null, simple("b", "host=b")))
                .hasMessageContaining("edit it by hand");
    }
}
