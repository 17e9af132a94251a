package dev.pista.engine.workflow.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.source.files.AtomicFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Numbering, and what a folder tells of its tool. */
class MigrationFolderTest {
    private static final Instant NOW = Instant.parse("2026-03-04T05:06:59Z");

    @TempDir
    Path folder;

    private MigrationFolder holding(String names) {
        for (String name : names.isEmpty() ? new String[0] : names.split(" ", -1)) {
            AtomicFiles.createFolder(folder.resolve(name).getParent());
            AtomicFiles.write(folder.resolve(name), "");
        }
        return MigrationFolder.read(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "FLYWAY, '', 1 2",
        "FLYWAY, V9__a.sql V10__b.sql R__views.sql, 11 12",
        "FLYWAY, V1.9__a.sql 2026/V1.10__b.sql, 1.11 1.12",
        "FLYWAY, V1_009__a.sql V1_010__b.java, 1_011 1_012",
        "FLYWAY, V2025.12.31.23.59__a.sql, 2026.03.04.05.06 2026.03.04.05.07",
        "FLYWAY, V20250101_1__a.sql, 20250101_2 20250101_3",
        "GOOSE, '', 20260304050659 20260304050700",
        "GOOSE, 00008_a.sql 00009_b.go old/00020_c.sql, 00010 00011",
        "GOOSE, 00008_a.sql 20250101000000_b.sql, 20260304050659 20260304050700",
        "DBMATE, 20270101235959_ahead.sql, 20270102000000 20270102000001",
        "DBMATE, 009_a.sql, 010 011",
        "GOLANG_MIGRATE, 000099_a.up.sql 000099_a.down.sql, 000100 000101",
        "GOLANG_MIGRATE, 1700000000_a.up.sql, 1772600819 1772600820"
    })
    void theNextVersionsKeepTheSchemeOfTheFolder(MigrationTool tool, String names, String expected) {
        assertThat(holding(names).nextVersions(tool, 2, NOW))
                .extracting(Version::text)
                .containsExactly(expected.split(" ", -1));
    }

    @Test
    void aVersionThatDbmateWouldRunTooEarlyIsRefused() {
        assertThatThrownBy(() -> holding("8_a.sql").nextVersions(MigrationTool.DBMATE, 2, NOW))
                .hasMessageContaining("version 10 before 9");
    }

    @Test
    void theFilesShowTheTool() {
        assertThat(holding("1_a.sql").tool()).isEmpty();
        AtomicFiles.write(folder.resolve("1_a.sql"), "-- migrate:up\n");
        assertThat(holding("").tool()).contains(MigrationTool.DBMATE);
        AtomicFiles.write(folder.resolve("1_a.sql"), "-- +goose Up\n");
        assertThat(holding("").tool()).contains(MigrationTool.GOOSE);
        assertThat(holding("V1__a.sql").tool()).as("two tools at once").isEmpty();
    }

    @Test
    void aFileInTheWayIsKeptAndNothingIsWritten() {
        MigrationFolder read = holding("b.sql");
        assertThatThrownBy(() ->
                        read.add(List.of(new MigrationFile("a.sql", "", "new"), new MigrationFile("b.sql", "", "new"))))
                .hasMessageContaining("in the way");
        assertThat(folder.resolve("a.sql")).doesNotExist();
        assertThat(folder.resolve("b.sql")).isEmptyFile();
    }
}
