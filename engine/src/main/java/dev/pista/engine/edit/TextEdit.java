package dev.pista.engine.edit;

/** Text to put in the place of that between two offsets. */
public record TextEdit(int start, int end, String text) {
    public String applyTo(String whole) {
        return whole.substring(0, start) + text + whole.substring(end);
    }
}
