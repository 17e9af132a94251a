package dev.pista.engine.workflow.edit;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line that an edit changes, for a preview.
 *
 * @param number in the old text, from 1. A new line has that of the line below it
 * @param before null if the line is new
 * @param after null if it goes
 */
public record ChangedLine(
        int number, @Nullable String before, @Nullable String after) {
    public static List<ChangedLine> between(String before, String after) {
        List<ChangedLine> changed = new ArrayList<>();
        for (AbstractDelta<String> delta :
                DiffUtils.diff(before.lines().toList(), after.lines().toList()).getDeltas()) {
            List<String> old = delta.getSource().getLines();
            List<String> fresh = delta.getTarget().getLines();
            // Directives come and go above what they are about, so the lines are paired from the end.
            for (int back = Math.max(old.size(), fresh.size()); back > 0; back--) {
                changed.add(new ChangedLine(
                        delta.getSource().getPosition() + Math.max(0, old.size() - back) + 1,
                        back <= old.size() ? old.get(old.size() - back) : null,
                        back <= fresh.size() ? fresh.get(fresh.size() - back) : null));
            }
        }
        return changed;
    }
}
