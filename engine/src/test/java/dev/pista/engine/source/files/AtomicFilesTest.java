package dev.pista.engine.source.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class AtomicFilesTest {
    @TempDir
    Path folder;

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aLinkStaysALinkAndItsTargetKeepsItsPermissions() throws IOException {
        Path target = Files.writeString(folder.resolve("real.sql"), "old");
        Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(folder.resolve("link.sql"), target);

        AtomicFiles.write(link, "new");

        assertThat(link).isSymbolicLink();
        assertThat(target).hasContent("new");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(target)))
                .isEqualTo("rw-r-----");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("real.sql", "link.sql");
    }

    @Test
    void aFailureNamesTheFileAndLeavesNothingBehind() {
        Path file = folder.resolve("missing/a.sql");
        assertThatThrownBy(() -> AtomicFiles.write(file, "x"))
                .hasMessage("cannot write " + file + ": no such file or folder");
        assertThat(folder).isEmptyDirectory();
    }
}
