package dev.pista.engine.workflow.compare;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Hiding;
import dev.pista.engine.workflow.sync.Status;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Two sides that have been compared, for a test to look into and sync. */
record Compared(ComparisonSession session, Listing listing) implements AutoCloseable {
    static Side side(TestDatabase database) {
        return new Side.Database(database.target().database(), database.target());
    }

    static Side files(String sql) {
        return new Side.Files("files", () -> List.of(new SourceFile("schema.sql", sql)), Config.EMPTY);
    }

    static Compared of(TestDatabase source, TestDatabase target, Aspect... hidden) {
        return of(side(source), side(target), SchemaMap.NONE, new Hiding(Set.of(hidden), List.of()));
    }

    static Compared of(Side source, Side target) {
        return of(source, target, SchemaMap.NONE, Hiding.NOTHING);
    }

    static Compared of(Side source, Side target, SchemaMap pairs, Hiding hiding) {
        ComparisonSession session =
                ComparisonSession.open(Sides.of(source, target, pairs), new Cancellation(), (isSource, words) -> {});
        return new Compared(session, session.compare().list(hiding));
    }

    /** Such as {@code index public.i: only in the source}. */
    List<String> differences() {
        return listing.deltas().stream()
                .map(delta -> delta.label() + ": " + delta.summary())
                .toList();
    }

    /** Those with these bare names, or all if there are none. */
    List<ObjectId> ids(String... names) {
        List<ObjectId> ids = listing.deltas().stream()
                .map(Delta::id)
                .filter(id -> names.length == 0 || List.of(names).contains(id.name()))
                .toList();
        assertThat(ids).hasSizeGreaterThanOrEqualTo(names.length);
        return ids;
    }

    List<String> script(String... names) {
        return session.plan(listing.sync(ids(names)), Set.of()).steps().stream()
                .map(Step::sql)
                .toList();
    }

    /** Each line that differs in an object's definitions, as {@code source | target}. */
    List<String> differingLines(String name) {
        ObjectId id = listing.objects().stream()
                .map(ComparedObject::id)
                .filter(other -> other.name().equals(name))
                .findFirst()
                .orElseThrow();
        return listing.definitions(id).rows().stream()
                .filter(row -> row.status() != Status.IDENTICAL)
                .map(row -> Stream.of(row.source(), row.target())
                        .map(line -> line == null ? "" : line.text().strip())
                        .collect(joining(" | "))
                        .strip())
                .toList();
    }

    @Override
    public void close() {
        session.close();
    }
}
