package dev.pista.engine.workflow.migration;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A tool that runs a folder of numbered migrations. */
public enum MigrationTool {
    FLYWAY("Flyway", "flyway_schema_history", "V(\\d+(?:[._]\\d+)*)(?:__.*)?\\.(?:sql|java|kt)"),
    GOOSE("goose", "goose_db_version", "(\\d+)_.*\\.(?:sql|go)"),
    DBMATE("dbmate", "schema_migrations", "(\\d+).*\\.sql"),
    GOLANG_MIGRATE("golang-migrate", "schema_migrations", "(\\d+)_.*\\.(?:up|down)\\.\\w+");

    private final String label;
    private final String historyTable;
    private final String fileName;

    MigrationTool(String label, String historyTable, String fileName) {
        this.label = label;
        this.historyTable = historyTable;
        this.fileName = fileName;
    }

    /** The tool whose {@link #option()} this is. */
    public static MigrationTool of(String option) {
        return valueOf(option.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    public String label() {
        return label;
    }

    /** As {@code --migration-tool} spells it. */
    public String option() {
        return label.toLowerCase(Locale.ROOT);
    }

    /** Where the tool records what it has run, unless it is configured otherwise. */
    public String historyTable() {
        return historyTable;
    }

    /** The version in a file's name, if the tool takes the file for a migration. */
    Optional<Version> versionOf(String name) {
        Matcher match = Pattern.compile(fileName).matcher(name);
        return match.matches() ? Optional.of(new Version(match.group(1))) : Optional.empty();
    }

    /** Whether the tool sends a file as one query. A statement that needs no transaction must then be all of its file. */
    boolean sendsWholeFiles() {
        return this == DBMATE || this == GOLANG_MIGRATE;
    }

    /** A query for the versions that the database has, from the given history table. */
    String appliedVersions(String table) {
        return switch (this) {
            case FLYWAY -> "SELECT version FROM " + table + " WHERE success AND version IS NOT NULL";
            case GOOSE -> "SELECT version_id FROM " + table + " WHERE is_applied";
            case DBMATE -> "SELECT version FROM " + table;
            case GOLANG_MIGRATE -> "SELECT version FROM " + table + " WHERE NOT dirty";
        };
    }
}
