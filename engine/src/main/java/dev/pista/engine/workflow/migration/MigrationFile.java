package dev.pista.engine.workflow.migration;

/** A file to add to a folder of migrations, with a few words on what it holds, such as {@code steps 1 to 4}. */
public record MigrationFile(String name, String summary, String text) {}
