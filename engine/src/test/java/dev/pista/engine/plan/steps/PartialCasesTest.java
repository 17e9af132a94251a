package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.review.Change;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Leaves each change out of each migration case in turn. The rest must run, must leave just what was left out to do,
 * and a second plan must then reach the end state.
 */
@EnabledIfSystemProperty(named = "matrix", matches = "true")
class PartialCasesTest {
    /** Without {@code -Dcase}, one case in so many is tried, since each change needs a database of its own. */
    private static final int SAMPLE = 16;

    /** Cases in which some change cannot be left out alone, and the review says so instead of planning. */
    private static final Set<String> INSEPARABLE = Set.of(
            "dependencies/column-moves-under-a-bare-name",
            "dependencies/extension-moves-and-goes",
            "renames/attribute-renamed-while-a-typed-table-leaves",
            "renames/rename-everything-else",
            "routines/function-body-changes-under-an-index");

    /** Cases that end otherwise in two applies than in one, each with its reason. */
    private static final Map<String, String> EXCUSED = Map.of(
            "dependencies/insert-by-position-follows-the-columns",
                    "an INSERT that lists no columns is not tied to a new one",
            "dependencies/namesake-earlier-on-the-path-goes",
                    "an index that is made first is bound to the function that stays",
            "security/row-security-and-owners", "a role that becomes the owner keeps its own grant on a column",
            "tables/child-arrives-as-a-check-stops-being-inherited",
                    "a check that the child needed in order to join stays its own");

    @TestFactory
    Stream<DynamicTest> anyChangeCanBeLeftOutAndAppliedLater() {
        return MigrationCase.files().stream()
                .filter(migration -> migration.expected() == MigrationCase.Expected.CHANGES)
                .filter(migration ->
                        System.getProperty("case") != null || migration.name().hashCode() % SAMPLE == 0)
                .map(migration -> DynamicTest.dynamicTest(migration.name(), () -> {
                    Assumptions.assumeTrue(TestPostgres.majorVersion() >= migration.minVersion());
                    Assumptions.assumeFalse(EXCUSED.containsKey(migration.name()), EXCUSED.get(migration.name()));
                    judge(migration);
                }));
    }

    private static void judge(MigrationCase migration) throws SQLException {
        Map<Change, PlanReview> parts = new LinkedHashMap<>();
        Set<String> end;
        try (CaseDatabase database = CaseDatabase.before(migration)) {
            try (PlanningSession session = database.planning()) {
                PlanReview whole = review(session, migration, Set.of());
                Set<List<String>> seen = new HashSet<>();
                for (Change change : changes(whole)) {
                    if (change.toString().contains("_pista_")) {
                        continue; // What a stopped run has left goes with the change that it serves.
                    }
                    PlanReview part;
                    try {
                        part = review(session, migration, Set.of(change));
                    } catch (PistaException refused) {
                        assertThat(migration.name())
                                .as("without %s: %s", change, refused.getMessage())
                                .isIn(INSEPARABLE);
                        continue;
                    }
                    if (!part.plan().isEmpty() && seen.add(Findings.statements(part.plan()))) {
                        parts.put(change, part);
                    }
                }
                assertThat(changes(review(session, migration, whole.changes().allBut(Set.of()))))
                        .as("%s with nothing kept", migration)
                        .isEmpty();
            }
            assertThat(database.apply(database.plan())).isEmpty();
            end = database.listing();
        }
        for (Map.Entry<Change, PlanReview> part : parts.entrySet()) {
            applyInTwo(migration, part.getValue(), end, migration + " without " + part.getKey());
        }
    }

    private static void applyInTwo(MigrationCase migration, PlanReview part, Set<String> end, String subject)
            throws SQLException {
        try (CaseDatabase database = CaseDatabase.before(migration)) {
            Findings findings = new Findings(subject, part.plan());
            findings.add("the plan does not run", database.apply(part.plan())).requireNone();
            PlanReview rest;
            try (PlanningSession session = database.planning()) {
                rest = review(session, migration, Set.of());
            }
            Set<Change> undone = changes(rest);
            // A view over a type that is replaced differs again when that type does.
            rest.items().stream()
                    .filter(item ->
                            item.form() == Item.Form.REBUILD && item.object().kind() == Kind.VIEW)
                    .forEach(item -> undone.remove(new Change.OfObject(item.object())));
            part.leftOut().forEach(left -> undone.remove(left.change()));
            // What selects * changes again with the columns that were left out.
            undone.removeIf(change -> !(change instanceof Change.OfObject own)
                    || (migration.after().contains("*")
                            && Set.of(Kind.VIEW, Kind.ROUTINE).contains(own.id().kind())));
            findings.add(
                            "this was not left out, and is still to do",
                            undone.stream().map(Change::toString).toList())
                    .addIf(rest.plan().isEmpty(), "what was left out was done")
                    .add("the rest does not run", database.apply(rest.plan()))
                    .add("the schema differs", SchemaListing.difference(end, database.listing()))
                    .requireNone();
        }
    }

    private static Set<Change> changes(PlanReview review) {
        return review.items().stream()
                .flatMap(item -> item.changes().stream())
                .collect(toCollection(LinkedHashSet::new));
    }

    private static PlanReview review(PlanningSession session, MigrationCase migration, Set<Change> leftOut) {
        return PlanReview.of(session, session.declarations(migration.parse()), migration.options(), leftOut);
    }
}
