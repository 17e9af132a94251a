package dev.pista.engine.plan.steps;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.workflow.compare.ComparisonSession;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.compare.Side;
import dev.pista.engine.workflow.compare.Sides;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Hiding;
import dev.pista.engine.workflow.sync.Status;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Compares the end state of a case with its start, as two databases. Each difference alone must sync, and together
 * they must reach the source and keep the data.
 */
final class SyncJudge {
    /** These say how the rows come along. A database has no directives, so a case that has one syncs with empty tables. */
    private static final Pattern DIRECTIVES_FOR_ROWS =
            Pattern.compile("pista:(retype-using|backfill|renamed-from|execute)");

    private final MigrationCase migration;
    private final boolean keepsRows;

    private SyncJudge(MigrationCase migration) {
        this.migration = migration;
        keepsRows = !DIRECTIVES_FOR_ROWS.matcher(migration.after()).find();
    }

    static void judge(MigrationCase migration) throws SQLException {
        new SyncJudge(migration).run();
    }

    private void run() throws SQLException {
        try (CaseDatabase source = CaseDatabase.reference(migration);
                CaseDatabase target = start()) {
            Findings findings;
            try (ComparisonSession session = compare(source, target)) {
                Listing listing = list(session);
                for (Delta delta : listing.deltas()) {
                    syncAlone(session, listing, delta, target);
                }
                Plan all = plan(session, listing, listing.deltas(), migration.name());
                findings = new Findings(migration.name(), all)
                        .addIf(
                                all.isEmpty() && migration.expected() == MigrationCase.Expected.CHANGES,
                                "the plan is empty");
                findings.add("the plan does not run", target.apply(all)).requireNone();
            }
            try (ComparisonSession session = compare(source, target)) {
                findings.add("this is not true", keepsRows ? target.falseCheck() : List.of())
                        .add("the schema differs", SchemaListing.difference(source.listing(), target.listing()))
                        .add(
                                "differences remain",
                                list(session).deltas().stream()
                                        .map(Delta::label)
                                        .toList())
                        .add("the whole plan is not empty", Findings.statements(session.plan(migration.options())))
                        .requireNone();
            }
        }
    }

    private void syncAlone(ComparisonSession session, Listing listing, Delta delta, CaseDatabase target)
            throws SQLException {
        String subject = migration.name() + ": " + delta.label() + " alone";
        Plan plan = plan(session, listing, List.of(delta), subject);
        new Findings(subject, plan)
                .addIf(
                        listing.definitions(delta.holder()).rows().stream()
                                .allMatch(row -> row.status() == Status.IDENTICAL),
                        "its DDL is the same on both sides")
                .addIf(plan.isEmpty(), "the plan is empty")
                .add("the plan does not run", plan.obstacles().isEmpty() ? tryOut(plan, target) : List.of())
                .requireNone();
    }

    /** Gives the plan's error if there is one, and leaves the target as it was. */
    private List<String> tryOut(Plan plan, CaseDatabase target) throws SQLException {
        // A new enum value cannot be used before it is committed.
        if (plan.steps().stream()
                .anyMatch(step -> step.role() == Step.Role.CONCURRENT_INDEX
                        || step.action() instanceof TypeAction.AddEnumValue)) {
            try (CaseDatabase copy = start()) {
                return copy.apply(plan);
            }
        }
        Connection connection = target.connection();
        try {
            Connections.execute(
                    connection,
                    "BEGIN; SET check_function_bodies = off; SET search_path TO "
                            + Quoting.quoteAll(plan.searchPath()));
            for (Step step : plan.steps()) {
                Connections.execute(connection, String.join("\n", step.guardedSql()));
            }
            return List.of();
        } catch (SQLException failure) {
            return List.of(ServerErrors.describeFully(failure));
        } finally {
            Connections.execute(connection, "ROLLBACK");
        }
    }

    private CaseDatabase start() throws SQLException {
        CaseDatabase database = CaseDatabase.before(migration);
        if (!keepsRows) {
            database.emptyTables();
        }
        return database;
    }

    private static ComparisonSession compare(CaseDatabase source, CaseDatabase target) {
        Sides sides = Sides.of(
                new Side.Database("source", source.target()),
                new Side.Database("target", target.target()),
                SchemaMap.NONE);
        return ComparisonSession.open(sides, new Cancellation(), (isSource, words) -> {});
    }

    private static Listing list(ComparisonSession session) {
        return session.compare().list(new Hiding(Set.of(Aspect.COLUMN_ORDER), List.of()));
    }

    private static Plan plan(ComparisonSession session, Listing listing, Collection<Delta> ticked, String subject) {
        try {
            return session.plan(
                    listing.sync(ticked.stream().map(Delta::id).toList()).allowingRounding(), Set.of());
        } catch (PistaException refusal) {
            throw new AssertionError(subject + "\n" + refusal.getMessage(), refusal);
        }
    }
}
