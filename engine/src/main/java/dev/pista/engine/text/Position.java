package dev.pista.engine.text;

/** A place in a file. Lines and columns count from 1; {@code offset} and {@code length} are in chars of its text. */
public record Position(String file, int line, int column, int offset, int length) {
    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
