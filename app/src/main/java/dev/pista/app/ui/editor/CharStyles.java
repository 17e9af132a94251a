package dev.pista.app.ui.editor;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.control.IndexRange;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.model.StyleSpan;
import org.fxmisc.richtext.model.StyleSpansBuilder;

/** The style classes that each character of a range of text should have. */
final class CharStyles {
    private final int offset;
    private final List<List<String>> styles;

    CharStyles(IndexRange range) {
        offset = range.getStart();
        styles = new ArrayList<>(Collections.nCopies(range.getLength(), List.of()));
    }

    /** Adds a class, unless it is empty, to the part of a span that lies in the range. */
    void add(int start, int end, String styleClass) {
        if (styleClass.isEmpty()) {
            return;
        }
        List<String> alone = List.of(styleClass);
        for (int i = Math.max(0, start - offset); i < Math.min(styles.size(), end - offset); i++) {
            List<String> before = styles.get(i);
            styles.set(
                    i,
                    before.isEmpty()
                            ? alone
                            : Stream.concat(before.stream(), alone.stream())
                                    .distinct()
                                    .toList());
        }
    }

    /** Restyles from the first character that differs to the last, since every line restyled is laid out anew. */
    void applyTo(CodeArea area, String text) {
        int first = -1;
        int last = -1;
        int at = 0;
        for (StyleSpan<Collection<String>> span : area.getStyleSpans(offset, offset + styles.size())) {
            List<String> present = List.copyOf(span.getStyle());
            for (int end = Math.min(styles.size(), at + span.getLength()); at < end; at++) {
                if (text.charAt(at) != '\n' && !styles.get(at).equals(present)) {
                    first = first < 0 ? at : first;
                    last = at;
                }
            }
        }
        if (first >= 0) {
            StyleSpansBuilder<Collection<String>> spans = new StyleSpansBuilder<>();
            styles.subList(first, last + 1).forEach(style -> spans.add(style, 1));
            area.setStyleSpans(offset + first, spans.create());
        }
    }
}
