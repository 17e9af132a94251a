package dev.pista.engine.workflow.fleet;

import dev.pista.engine.source.files.GitRevisions.Commit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How one target stands to the files.
 *
 * @param commit the newest commit of the files that it matches; null if there is none
 * @param nearest for a drifted target, the commit from which it differs least; null if that is uncommitted text
 * @param nearestIsPresent whether the files as they are now are the nearest, committed or not
 * @param differences from the nearest commit if it has drifted, and otherwise from the files as they are now
 * @param reason why it is unreachable, or why the files cannot be read against it; otherwise empty
 */
public record TargetStatus(
        FleetTarget target,
        State state,
        @Nullable Commit commit,
        @Nullable Commit nearest,
        boolean nearestIsPresent,
        List<Drift> differences,
        String reason) {
    /** From best to worst. */
    public enum State {
        CURRENT,
        /** It has not answered yet. A finished status has none of these. */
        CHECKING,
        BEHIND,
        DRIFTED,
        UNREACHABLE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** {@code behind, at 1a2b3c4 (Add notes)}, or as much of that as there is. */
    public String headline() {
        if (commit != null) {
            return state.label() + ", at " + describe(commit);
        }
        return state.label() + (nearest == null ? "" : " from " + describe(nearest));
    }

    private static String describe(Commit commit) {
        return commit.shortId() + " (" + commit.subject() + ")";
    }
}
