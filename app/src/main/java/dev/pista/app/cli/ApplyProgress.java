package dev.pista.app.cli;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.Backend;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Secrets;

/**
 * Says on standard error what an apply is waiting for. A line is printed when that changes; on a terminal, a status
 * line also keeps the time.
 */
final class ApplyProgress {
    private final Output output;
    private final String prefix;

    /** What the last line was about, so that a wait that goes on, or comes back on a retry, is not repeated. */
    private String subject = "";

    ApplyProgress(Output output) {
        this(output, "");
    }

    /** The prefix names the target, where several run at once. */
    ApplyProgress(Output output, String prefix) {
        this.prefix = prefix;
        this.output = output;
    }

    void show(ApplyEvent event) {
        if (event instanceof ApplyEvent.WaitingForExclusiveLock waiting) {
            show(waiting);
        } else if (event instanceof ApplyEvent.Blocked blocked) {
            show(blocked);
        } else if (event instanceof ApplyEvent.IndexProgress index) {
            if (!output.hasStatusLine()) {
                noteOnce(index.index() + " " + index.phase(), index.phase());
            }
            output.status(prefix + index.phase() + (index.percent() == null ? "" : " " + index.percent() + "%"));
        } else if (event instanceof ApplyEvent.CopyProgress copy) {
            show(copy);
        } else if (event instanceof ApplyEvent.RewriteWaits waits) {
            noteOnce(waits.index() + " " + waits.reason(), waits.detail());
            output.status(waits.detail());
        } else if (event instanceof ApplyEvent.Unblocked || event instanceof ApplyEvent.RewriteContinues) {
            output.status(prefix + "running");
        } else if (event instanceof ApplyEvent.Warning warning) {
            output.note("warning: " + prefix + Secrets.hideInMessage(warning.message()));
        }
    }

    private void show(ApplyEvent.WaitingForExclusiveLock waiting) {
        Backend holder = waiting.holder();
        if (holder != null) {
            noteOnce("holder " + holder.pid(), "the other apply is " + holder.describe());
        }
        String limit = waiting.limit().isZero() ? "" : " of " + Words.clock(waiting.limit());
        output.status(prefix + "waited " + Words.clock(waiting.waited()) + limit + "; Ctrl-C cancels");
    }

    private void show(ApplyEvent.Blocked blocked) {
        String queue =
                blocked.queued() == 0 ? "" : ", with " + Words.count(blocked.queued(), "session") + " queued behind";
        String blockers = blocked.blockers().stream().map(Backend::describe).collect(joining("; "));
        if (!blockers.isEmpty()) {
            noteOnce(
                    blocked.index() + " "
                            + blocked.blockers().stream().map(Backend::pid).toList(),
                    "waiting for a lock" + queue + "; blocked by " + blockers);
        }
        output.status(prefix + "waited " + Words.clock(blocked.waited()) + " for a lock" + queue + "; Ctrl-C cancels");
    }

    /** A log gets one line for each tenth. */
    private void show(ApplyEvent.CopyProgress copy) {
        String line = "copied " + Words.count(copy.rows(), "row") + " (" + copy.percent() + "%), "
                + Words.number(copy.rowsPerSecond()) + " a second"
                + (copy.left() == null || copy.percent() == 100 ? "" : ", " + Words.clock(copy.left()) + " left");
        if (!output.hasStatusLine()) {
            noteOnce(copy.index() + " copied " + copy.percent() / 10, line);
        }
        output.status(line);
    }

    private void noteOnce(String about, String line) {
        if (!about.equals(subject)) {
            subject = about;
            output.note(prefix + line);
        }
    }
}
