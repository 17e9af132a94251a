package dev.pista.engine.workflow.compare;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.sync.Status;
import java.util.List;
import java.util.stream.Stream;

/**
 * The tables that differ and their neighbours by foreign key, with both sides merged into one picture. A partitioned
 * table stands for its partitions.
 *
 * @param omitted how many more tables would belong in it
 */
public record TableGraph(List<Box> boxes, List<Link> links, int omitted) {
    /** Nobody reads a larger picture, and its layout takes seconds. */
    public static final int MOST_TABLES = 150;

    /**
     * A table.
     *
     * @param lines its columns, and then its other parts and its partitions that differ
     * @param more how many lines are left out
     * @param otherReferrers how many tables that are not drawn reference it
     */
    public record Box(ObjectId id, Status status, List<Line> lines, int more, int otherReferrers) {
        /** What is left out, a line of words for each kind. */
        public List<String> notes() {
            return Stream.of(
                            more == 0 ? "" : "… " + Words.number(more) + " more",
                            otherReferrers == 0 ? "" : "referenced by " + Words.count(otherReferrers, "other table"))
                    .filter(note -> !note.isEmpty())
                    .toList();
        }
    }

    /** A column with its type, or something else with its kind. A line for many partitions has the first one's id. */
    public record Line(ObjectId id, String name, String detail, Status status, boolean primaryKey) {}

    /** A foreign key, with the first of its columns at each end. */
    public record Link(ObjectId id, Status status, ObjectId from, ObjectId to) {}

    /** Draws those of the objects that are tables and differ. */
    public static TableGraph of(Listing listing, List<ComparedObject> objects, boolean withNeighbours) {
        return new TableGraphBuilder(listing, objects).graph(withNeighbours);
    }
}
