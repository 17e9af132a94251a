package dev.pista.engine.text;

/** A schema file, saved or not, under the name that messages call it by. */
public record SourceFile(String name, String text) {}
