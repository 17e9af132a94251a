package dev.pista.engine.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaFilesTest {
    @TempDir
    Path folder;

    private Path file(String name, byte[] content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.write(folder.resolve(name), content);
    }

    @Test
    void aFolderStandsForItsVisibleSqlFilesInOrderAndEachIsReadOnce() throws IOException {
        for (String name : List.of("s/b.sql", "s/A.SQL", "s/v/c.sql", "s/.#b.sql", "s/.git/x.sql", "s/notes.txt")) {
            file(name, new byte[0]);
        }
        assertThat(SchemaFiles.expand(folder, List.of(Path.of("s/b.sql"), Path.of("s"))))
                .containsExactly(Path.of("s/b.sql"), Path.of("s/A.SQL"), Path.of("s/v/c.sql"));
    }

    @Test
    void aFolderWithoutSchemaFilesIsNotAnEmptySchema() {
        assertThatThrownBy(() -> SchemaFiles.read(List.of(folder))).hasMessageContaining("no .sql file");
    }

    @Test
    void aByteOrderMarkGoesAndLineEndingsStay() throws IOException {
        Path file = file("a.sql", "\uFEFF-- Zoë\r\n".getBytes(UTF_8));
        assertThat(SchemaFiles.read(file, "a.sql").text()).isEqualTo("-- Zoë\r\n");
    }

    @ParameterizedTest
    @CsvSource({"ISO-8859-1, 2", "UTF-16, 1", "UTF-16LE, 2"})
    void otherEncodingsAreRefusedWithTheLine(String encoding, int line) throws IOException {
        Path file = file("a.sql", "-- one\n-- Zoë\n".getBytes(encoding));
        assertThatThrownBy(() -> SchemaFiles.read(file, "a.sql"))
                .hasMessageStartingWith("a.sql:" + line + ":")
                .hasMessageContaining("UTF-8");
    }

    @Test
    void aMissingFileIsNamed() {
        assertThatThrownBy(() -> SchemaFiles.read(folder, List.of(Path.of("gone.sql"))))
                .hasMessage("cannot read gone.sql: no such file or folder");
    }

    @Test
    void endlessInputIsRefused() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 0;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                return length;
            }
        };
        assertThatThrownBy(() -> SchemaFiles.read(endless, "<stdin>")).hasMessageContaining("limit of 64 MB");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aPipeInAFolderIsRefusedRatherThanWaitedFor() throws IOException, InterruptedException {
        file("a.sql", new byte[0]);
        assertThat(new ProcessBuilder("mkfifo", folder.resolve("b.sql").toString())
                        .start()
                        .waitFor())
                .isZero();

        assertThatThrownBy(() -> SchemaFiles.read(List.of(folder))).hasMessageContainingAll("b.sql", "it is a pipe");
    }
}
