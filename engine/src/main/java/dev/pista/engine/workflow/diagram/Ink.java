package dev.pista.engine.workflow.diagram;

import dev.pista.engine.workflow.sync.Status;

/** What a colour means in a diagram. A saved picture has the colours given here, and the window takes its theme's. */
public enum Ink {
    GROUND(0xffffff),
    FRAME(0xf6f8fa),
    BOX(0xffffff),
    TITLE(0xeaeef2),
    BORDER(0xafb8c1),
    TEXT(0x1f2328),
    MUTED(0x59636e),
    ACCENT(0x0969da),
    ADDED(0x1a7f37),
    ADDED_TINT(0xdafbe1),
    REMOVED(0xcf222e),
    REMOVED_TINT(0xffebe9),
    CHANGED(0x9a6700),
    CHANGED_TINT(0xfff8c5),
    ALARM(0xcf222e),
    ON_ALARM(0xffffff);

    private final int rgb;

    Ink(int rgb) {
        this.rgb = rgb;
    }

    /** For the text and the outline of what has the status. */
    public static Ink of(Status status, Ink unchanged) {
        return switch (status) {
            case ADDED -> ADDED;
            case REMOVED -> REMOVED;
            case CHANGED -> CHANGED;
            case IDENTICAL -> unchanged;
        };
    }

    static Ink tint(Status status) {
        return switch (status) {
            case ADDED -> ADDED_TINT;
            case REMOVED -> REMOVED_TINT;
            case CHANGED -> CHANGED_TINT;
            case IDENTICAL -> TITLE;
        };
    }

    int rgb() {
        return rgb;
    }
}
