package dev.pista.engine.workflow.review;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Position;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What a reviewer reads as one thing: a step, or all the steps of a rebuild or of an online rewrite.
 *
 * @param steps their indexes in the plan, in order. They need not be neighbours
 * @param object what it is about; null for an {@code execute} statement
 * @param table the table or view that the object is or belongs to, if any
 * @param risk the highest of its steps
 * @param losses what its steps discard or cannot bring back, in sentences
 * @param changes what to leave out for it to go. Empty if it only follows from other items
 */
public record Item(
        Form form,
        String title,
        List<Integer> steps,
        @Nullable ObjectId object,
        @Nullable Name table,
        @Nullable Position position,
        Risk risk,
        List<String> losses,
        List<Change> changes) {
    public enum Form {
        STEP,
        /** The object is dropped and created again. */
        REBUILD,
        /** Tables are copied while clients use them, and the copies take their places. */
        ONLINE_REWRITE
    }

    public Item {
        steps = List.copyOf(steps);
        losses = List.copyOf(losses);
        changes = List.copyOf(changes);
    }

    public int firstStep() {
        return steps.get(0);
    }

    /** Its steps as people count them: {@code 4}, {@code 4–6} or {@code 4, 9–11}. */
    public String numbers() {
        StringJoiner text = new StringJoiner(", ");
        int start = 0;
        for (int i = 0; i < steps.size(); i++) {
            if (i + 1 == steps.size() || steps.get(i + 1) != steps.get(i) + 1) {
                text.add((steps.get(start) + 1) + (i == start ? "" : "–" + (steps.get(i) + 1)));
                start = i + 1;
            }
        }
        return text.toString();
    }
}
