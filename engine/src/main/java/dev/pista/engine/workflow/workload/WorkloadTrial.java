package dev.pista.engine.workflow.workload;

import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Step;
import dev.pista.engine.text.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows a workload through a rehearsal: it prepares every query before the plan, and again as the steps run. */
public final class WorkloadTrial implements AutoCloseable {
    private static final int MOST_SPELLINGS = 12;
    /** No other spelling of a parameter helps against an unknown table, column or schema. */
    private static final Set<String> UNKNOWN_NAME = Set.of("42P01", "42703", "3F000");
    /** A client writes these without quotes or sends them typed, so they do not follow a column to another type. */
    private static final Set<String> TYPED =
            Set.of("smallint", "integer", "bigint", "numeric", "real", "double precision", "boolean");

    private final Workload workload;
    private final Connection connection;
    private final Preparer preparer;
    private final List<Followed> followed = new ArrayList<>();
    private final List<WorkloadReport.Unchecked> unchecked = new ArrayList<>();

    /** A query that prepared before the plan, with its latest answer and the step that led to it. */
    private static final class Followed {
        final Workload.Query query;
        final String sql;
        final List<String> types;
        final List<String> path;
        final Set<String> names;
        final Preparer.Prepared before;
        WorkloadReport.@Nullable Affected affected;

        Followed(Workload.Query query, Preparable form, List<String> path, Preparer.Prepared before) {
            this.query = query;
            this.path = path;
            this.before = before;
            sql = form.sql();
            names = form.objectNames();
            types = IntStream.range(0, before.parameterTypes().size())
                    .mapToObj(i -> i < form.declaredTypes().size()
                                    || TYPED.contains(before.parameterTypes().get(i))
                            ? before.parameterTypes().get(i)
                            : "unknown")
                    .toList();
        }
    }

    private WorkloadTrial(Workload workload, Connection connection, Cancellation cancellation) {
        this.workload = workload;
        this.connection = connection;
        preparer = new Preparer(connection, cancellation);
    }

    /**
     * Prepares each query on the copy as it is.
     *
     * @param otherPath for the queries that do not prepare under their role's search path
     */
    public static WorkloadTrial start(
            Workload workload,
            Target copy,
            List<String> otherPath,
            Cancellation cancellation,
            Consumer<String> progress)
            throws SQLException {
        progress.accept("Preparing " + WorkloadReport.queries(workload.queries().size()));
        WorkloadTrial trial = new WorkloadTrial(workload, Connections.open(copy, true, cancellation), cancellation);
        try {
            trial.prepareAll(otherPath);
            return trial;
        } catch (SQLException | RuntimeException e) {
            trial.close();
            throw e;
        }
    }

    @Override
    public void close() {
        Connections.close(connection);
    }

    private void prepareAll(List<String> otherPath) throws SQLException {
        for (Workload.Query query : workload.queries()) {
            if (Preparable.of(query.text()).isEmpty()) {
                unchecked.add(new WorkloadReport.Unchecked(query, null));
                continue;
            }
            Preparer.Refused refusal = follow(query, query.searchPath());
            if (refusal != null && (otherPath.equals(query.searchPath()) || follow(query, otherPath) != null)) {
                unchecked.add(new WorkloadReport.Unchecked(query, refusal.error()));
            }
        }
    }

    /** Prepares the queries that name something which the step names, to learn which step is to blame. */
    public void afterStep(int index, Step step) throws SQLException {
        Set<String> words = Tokens.words(step.sql());
        for (Followed query : followed) {
            if (query.names.stream().anyMatch(words::contains)) {
                check(query, index);
            }
        }
    }

    /** Prepares all queries once more, after the last step. */
    public WorkloadReport finish() throws SQLException {
        List<WorkloadReport.Affected> affected = new ArrayList<>();
        for (Followed query : followed) {
            check(query, null);
            Optional.ofNullable(query.affected).ifPresent(affected::add);
        }
        return new WorkloadReport(followed.size(), affected, unchecked, workload.hidden(), workload.obstacle());
    }

    /** Returns the server's first refusal if no spelling prepares. */
    private Preparer.@Nullable Refused follow(Workload.Query query, List<String> path) throws SQLException {
        Preparable form = Preparable.of(query.text()).orElseThrow();
        Preparer.Refused first = null;
        for (int attempt = 0; attempt < MOST_SPELLINGS; attempt++) {
            Preparer.Answer answer = preparer.prepare(form.sql(), form.declaredTypes(), path);
            if (answer instanceof Preparer.Prepared prepared) {
                followed.add(new Followed(query, form, path, prepared));
                return null;
            }
            Preparer.Refused refused = (Preparer.Refused) answer;
            first = requireNonNullElse(first, refused);
            if (UNKNOWN_NAME.contains(refused.sqlState()) || !form.respell(refused.offset())) {
                break;
            }
        }
        return first;
    }

    private void check(Followed query, @Nullable Integer step) throws SQLException {
        Preparer.Answer answer = preparer.prepare(query.sql, query.types, query.path);
        boolean fails = answer instanceof Preparer.Refused;
        String message = answer instanceof Preparer.Prepared now
                ? difference(query.before.columns(), now.columns())
                : ((Preparer.Refused) answer).error();
        WorkloadReport.Affected earlier = query.affected;
        if (message.isEmpty()) {
            query.affected = null;
        } else if (earlier == null || !earlier.message().equals(message)) {
            Integer blamed = step == null && earlier != null ? earlier.step() : step;
            query.affected = new WorkloadReport.Affected(query.query, fails, message, blamed);
        }
    }

    /** Empty if there is none. */
    private static String difference(List<String> before, List<String> after) {
        List<String> lost =
                before.stream().filter(column -> !after.contains(column)).toList();
        List<String> gained =
                after.stream().filter(column -> !before.contains(column)).toList();
        if (lost.isEmpty() && gained.isEmpty()) {
            return before.equals(after)
                    ? ""
                    : "its result changes from (" + String.join(", ", before) + ") to (" + String.join(", ", after)
                            + ")";
        } else if (lost.isEmpty() || gained.isEmpty()) {
            return lost.isEmpty()
                    ? "its result gains " + String.join(", ", gained)
                    : "its result loses " + String.join(", ", lost);
        }
        return "its result has " + String.join(", ", gained) + " instead of " + String.join(", ", lost);
    }
}
