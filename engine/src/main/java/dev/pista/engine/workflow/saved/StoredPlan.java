package dev.pista.engine.workflow.saved;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.Census;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.workflow.saved.StoredStep.StoredId;
import dev.pista.engine.workflow.saved.StoredStep.StoredPosition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a plan file holds. These records and those of {@link StoredStep} are the stored format: a change to them needs a
 * new version. An enum constant is stored by its name, so adding one needs none.
 *
 * @param online null in version 1
 */
record StoredPlan(
        int serverVersion,
        String target,
        StoredScope scope,
        StoredPreSql preSql,
        @Nullable Boolean online,
        Body plan,
        Map<String, String> fingerprints) {

    static StoredPlan of(SavedPlan saved) {
        return new StoredPlan(
                saved.serverVersion(),
                saved.target(),
                StoredScope.of(saved.scope()),
                new StoredPreSql(saved.preSql().always(), saved.preSql().concurrently()),
                saved.online(),
                Body.of(saved.plan()),
                saved.fingerprints());
    }

    SavedPlan restore(int formatVersion) {
        return new SavedPlan(
                formatVersion,
                serverVersion,
                target,
                scope.restore(),
                new PreSql(preSql.always(), preSql.concurrently()),
                requireNonNullElse(online, false),
                plan.restore(),
                fingerprints);
    }

    record StoredPreSql(String always, String concurrently) {}

    record StoredScope(
            List<String> schemas,
            List<String> managed,
            List<String> include,
            List<String> exclude,
            List<String> enable,
            List<String> disable,
            boolean skipPartitions) {
        static StoredScope of(Scope scope) {
            return new StoredScope(
                    scope.schemas(),
                    scope.managed().stream().map(Enum::name).sorted().toList(),
                    scope.include(),
                    scope.exclude(),
                    scope.enable(),
                    scope.disable(),
                    scope.skipPartitions());
        }

        Scope restore() {
            return new Scope(
                    schemas,
                    managed.stream().map(Scope.Managed::valueOf).collect(toSet()),
                    include,
                    exclude,
                    enable,
                    disable,
                    skipPartitions);
        }
    }

    record Body(
            List<String> schemas,
            List<String> searchPath,
            StoredCensus census,
            List<StoredStep> steps,
            List<StoredDrop> skipped,
            List<String> ignored,
            List<String> invalidIndexes,
            List<StoredWarning> warnings,
            List<String> obstacles) {
        static Body of(Plan plan) {
            return new Body(
                    plan.schemas(),
                    plan.searchPath(),
                    StoredCensus.of(plan.census()),
                    plan.steps().stream().map(StoredStep::of).toList(),
                    plan.skipped().stream().map(StoredDrop::of).toList(),
                    plan.ignored(),
                    plan.invalidIndexes(),
                    plan.warnings().stream().map(StoredWarning::of).toList(),
                    plan.obstacles().stream().map(Enum::name).toList());
        }

        Plan restore() {
            return new Plan(
                    schemas,
                    searchPath,
                    census.restore(),
                    steps.stream().map(StoredStep::restore).toList(),
                    skipped.stream().map(StoredDrop::restore).toList(),
                    ignored,
                    invalidIndexes,
                    warnings.stream().map(StoredWarning::restore).toList(),
                    obstacles.stream().map(TransactionObstacle::valueOf).toList());
        }
    }

    record StoredCensus(
            int tables,
            int views,
            int enums,
            int domains,
            int compositeTypes,
            int sequences,
            @Nullable Integer routines) {
        static StoredCensus of(Census census) {
            return new StoredCensus(
                    census.tables(),
                    census.views(),
                    census.enums(),
                    census.domains(),
                    census.compositeTypes(),
                    census.sequences(),
                    census.routines());
        }

        Census restore() {
            return new Census(tables, views, enums, domains, compositeTypes, sequences, routines);
        }
    }

    record StoredDrop(
            String sql,
            String reason,
            StoredId subject,
            String kind,
            boolean discardsData,
            boolean holdsBackChange,
            @Nullable StoredPosition position) {
        static StoredDrop of(SkippedDrop drop) {
            return new StoredDrop(
                    drop.sql(),
                    drop.reason(),
                    StoredId.of(drop.subject()),
                    drop.kind().name(),
                    drop.discardsData(),
                    drop.holdsBackChange(),
                    StoredPosition.of(drop.position()));
        }

        SkippedDrop restore() {
            return new SkippedDrop(
                    sql,
                    reason,
                    subject.restore(),
                    DropKind.valueOf(kind),
                    discardsData,
                    holdsBackChange,
                    StoredPosition.restore(position));
        }
    }

    record StoredWarning(
            String severity, String message, @Nullable StoredPosition position) {
        static StoredWarning of(Diagnostic warning) {
            return new StoredWarning(
                    warning.severity().name(), warning.message(), StoredPosition.of(warning.position()));
        }

        Diagnostic restore() {
            return new Diagnostic(Diagnostic.Severity.valueOf(severity), message, StoredPosition.restore(position));
        }
    }
}
