package dev.pista.engine.workflow.diagram;

/** Measures text in a font of fixed width, so that a layout is the same everywhere and needs no font. */
final class Monospace {
    /** The width of a character as a share of the font's size. The usual fonts all have this. */
    static final double ADVANCE = 0.6;

    private Monospace() {}

    static double width(String text, double size) {
        int cells = 0;
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            cells += cells(text.codePointAt(i));
        }
        return cells * size * ADVANCE;
    }

    /** The text on one line, without what XML forbids, and cut to so many characters' width. */
    static String fit(String text, int mostCells) {
        boolean fits = width(text, 1) <= (mostCells + 0.5) * ADVANCE;
        StringBuilder shown = new StringBuilder();
        int cells = 0;
        for (int c : text.codePoints().toArray()) {
            cells += cells(c);
            if (!fits && cells >= mostCells) {
                return shown.append('…').toString();
            }
            shown.appendCodePoint(Character.isISOControl(c) || c == 0xFFFE || c == 0xFFFF ? '�' : c);
        }
        return shown.toString();
    }

    /** East Asian characters and emoji are twice as wide. */
    private static int cells(int c) {
        return (c >= 0x2E80 && c <= 0xD7AF) || (c >= 0xFF00 && c <= 0xFF60) || c >= 0x1F300 ? 2 : 1;
    }
}
