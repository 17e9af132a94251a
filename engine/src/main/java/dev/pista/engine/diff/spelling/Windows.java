package dev.pista.engine.diff.spelling;

import dev.pista.engine.diff.spelling.Part.Symbol;
import dev.pista.engine.diff.spelling.Part.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the definitions of windows, which plans show little of. */
final class Windows {
    private static final Set<String> FRAME_STARTS = Set.of("rows", "range", "groups");
    private static final Set<String> AFTER_KEY = Set.of("asc", "desc", "nulls", "order", "using", "is");
    private static final Set<String> BEFORE_OFFSET = Set.of("rows", "range", "groups", "between", "and");
    private static final Set<String> FRAME_WORDS = Set.of(
            "rows", "range", "groups", "between", "unbounded", "preceding", "following", "current", "group", "ties");

    private Windows() {}

    static boolean isDefinition(List<Part> level, int index) {
        Part before = Parts.at(level, index - 1);
        return level.get(index).isRound()
                && (before.is("over") || (before.is("as") && Parts.find(level, 0, "window") < index));
    }

    /** How many keys of each kind it has, and the keywords of its frame. */
    static String outline(List<Part> definition) {
        int frame = frameStart(definition);
        int order = Math.min(Parts.find(definition, 0, "order"), frame);
        int partition = Math.min(Parts.find(definition, 0, "partition"), order);
        return Parts.split(definition.subList(partition, order), ",").size() + " "
                + Parts.split(definition.subList(order, frame), ",").size() + " "
                + Parts.from(definition, frame).stream()
                        .map(Part::keyword)
                        .filter(FRAME_WORDS::contains)
                        .toList();
    }

    /** With the offsets of its frame as subqueries. */
    static List<Part> withVisibleOffsets(List<Part> definition) {
        int frame = frameStart(definition);
        List<Part> rewritten = new ArrayList<>(definition.subList(0, frame));
        List<Part> offset = new ArrayList<>();
        for (Part part : Parts.from(definition, frame)) {
            if ((part.is("preceding") || part.is("following"))
                    && !Parts.at(offset, 0).is("unbounded")) {
                boolean bareString = offset.size() == 1 && offset.get(0) instanceof Text;
                offset = new ArrayList<>(Parts.fill(bareString ? "(SELECT %::interval)" : "(SELECT %)", offset));
            }
            offset.add(part);
            if (BEFORE_OFFSET.contains(part.keyword())) {
                rewritten.addAll(offset);
                offset.clear();
            }
        }
        rewritten.addAll(offset);
        return rewritten;
    }

    /** The same words may also be columns. */
    private static int frameStart(List<Part> definition) {
        for (int i = 0; i < definition.size() - 1; i++) {
            Part before = Parts.at(definition, i - 1);
            if (FRAME_STARTS.contains(Parts.keywordAt(definition, i))
                    && (i == 0 || !(before instanceof Symbol || before.is("by")))
                    && !AFTER_KEY.contains(definition.get(i + 1).keyword())) {
                return i;
            }
        }
        return definition.size();
    }
}
