package dev.pista.engine.source.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.schema.Table;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.text.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GitRevisionsTest {
    private static final List<Path> SCHEMA = List.of(Path.of("schema"));

    @TempDir
    Path root;

    private GitRevisions revisions;

    /** main: a=1, b=1, then a=3. topic, from the first commit: a=2, without b. The working tree of topic has a=4. */
    @BeforeEach
    void makeHistory() throws Exception {
        Path schema = Files.createDirectories(root.resolve("db/schema"));
        git("init", "-q");
        git("checkout", "-qb", "main");
        Files.writeString(schema.resolve("a.sql"), "1");
        Files.writeString(schema.resolve("b [x].sql"), "b");
        Files.writeString(schema.resolve("README"), "not SQL");
        commit();
        git("branch", "topic");
        Files.writeString(schema.resolve("a.sql"), "3");
        commit();
        git("checkout", "-q", "topic");
        Files.writeString(schema.resolve("a.sql"), "2");
        Files.delete(schema.resolve("b [x].sql"));
        commit();
        Files.writeString(schema.resolve("a.sql"), "4");
        revisions = new GitRevisions(root.resolve("db"));
    }

    @ParameterizedTest
    @CsvSource({"main..topic, 3b, 2", "main...topic, 1b, 2", "main.., 3b, 2", "..main, 2, 3b", "main, 3b, 4"})
    void rangesNameTheirSides(String range, String current, String desired) {
        GitRevisions.Sides sides = revisions.range(range, SCHEMA);
        assertThat(sides.current().stream().map(SourceFile::text).collect(joining()))
                .isEqualTo(current);
        assertThat(sides.desired().stream().map(SourceFile::text).collect(joining()))
                .isEqualTo(desired);
    }

    @Test
    void aFileMayBeMissingOnOneSideButNotOnBoth() {
        assertThat(revisions.range("main", List.of(Path.of("schema/b [x].sql"))).desired())
                .isEmpty();
        assertThatThrownBy(() -> revisions.range("main", List.of(Path.of("c.sql"))))
                .hasMessage("c.sql is on neither side of main");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nowhere", "--all"})
    void whatIsNoRevisionIsAnError(String revision) {
        assertThatThrownBy(() -> revisions.read(revision, SCHEMA))
                .hasMessageStartingWith("cannot read revision " + revision);
    }

    private void commit() throws InterruptedException {
        git("add", "-A");
        git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "-qm", "change");
    }

    private void git(String... arguments) throws InterruptedException {
        List<String> command = new ArrayList<>(List.of("git"));
        command.addAll(List.of(arguments));
        try {
            assertThat(new ProcessBuilder(command)
                            .directory(root.toFile())
                            .start()
                            .waitFor())
                    .isZero();
        } catch (IOException e) {
            Assumptions.abort("git is not installed");
        }
    }

    @Test
    void aRevisionIncludesItsOwnFiles() throws Exception {
        Files.writeString(root.resolve("db/schema/a.sql"), "\\ir ../../part.inc");
        Files.writeString(root.resolve("part.inc"), "CREATE TABLE old ();");
        commit();
        Files.writeString(root.resolve("part.inc"), "CREATE TABLE new ();");
        GitRevisions.Sides sides = revisions.range("HEAD", SCHEMA);
        assertThat(Stream.of(sides.current(), sides.desired()))
                .flatMap(files -> new SchemaParser()
                        .parse(files, List.of("public"))
                        .declarations()
                        .schema()
                        .all(Table.class))
                .extracting(table -> table.name().name())
                .containsExactly("old", "new");
    }
}
