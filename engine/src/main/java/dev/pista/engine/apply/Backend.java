package dev.pista.engine.apply;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.Durations;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Another session on the server. Texts that the server does not give are empty.
 *
 * @param query with its passwords hidden
 * @param started with the pid, its identity; null if this role may not inspect the session
 * @param transactionAge null outside a transaction
 */
public record Backend(
        int pid,
        String user,
        String application,
        String state,
        String query,
        @Nullable Instant started,
        @Nullable Duration transactionAge) {
    private static final int SHOWN_QUERY_LENGTH = 120;

    public Backend {
        query = Secrets.hideInQuery(query);
    }

    /** Whether its state, age and query are withheld from this role. */
    public boolean isHidden() {
        return started == null;
    }

    /** One line, such as {@code pid 4121, deploy@ci, active, transaction open for 12s: CREATE INDEX ...}. */
    public String describe() {
        if (pid == 0) {
            return "a prepared transaction (see pg_prepared_xacts)";
        }
        String who =
                Stream.of(user, application).filter(part -> !part.isEmpty()).collect(joining("@"));
        String age = transactionAge == null
                ? ""
                : "transaction open for " + Durations.format(Duration.ofSeconds(transactionAge.toSeconds()));
        String head = Stream.of("pid " + pid, who, state, age)
                .filter(part -> !part.isEmpty())
                .collect(joining(", "));
        if (isHidden()) {
            return head + " (details need pg_read_all_stats)";
        }
        String line = query.replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
        String shown = Quoting.truncate(line, SHOWN_QUERY_LENGTH);
        return line.isEmpty() ? head : head + ": " + shown + (shown.equals(line) ? "" : "...");
    }
}
