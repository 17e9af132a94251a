package dev.pista.engine.source.script;

/** A stretch of a {@link Chunk}. Its line and column count from 0 at the chunk's start, wherever the chunk moves. */
public record Span(int start, int end, int line, int column) {}
