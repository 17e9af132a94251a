package dev.pista.app.ui.plan;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.ProjectEdits;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.PlanScript;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.suggest.Consent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javafx.beans.binding.BooleanBinding;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** The rows of the plan pane, and what can be done with them. */
public final class PlanViewModel {
    private static final int MAX_NAMED_DROPS = 15;

    private static final String DECLARE_RENAME = "Declare rename";

    /** A button. */
    record Offer(String label, Runnable action) {}

    private final LivePlan live;
    private final PlanEdits edits;
    private final Workspace workspace;
    private final Services services;
    private final Consumer<String> announce;
    private final ObservableList<PlanRow> rows = FXCollections.observableArrayList();
    private final BooleanBinding outdated;

    public PlanViewModel(
            LivePlan live, Workspace workspace, ProjectEdits edits, Services services, Consumer<String> announce) {
        this.live = live;
        this.edits = new PlanEdits(workspace, edits, services, announce);
        this.workspace = workspace;
        this.services = services;
        this.announce = announce;
        this.outdated = live.statusProperty().isNotEqualTo(PlanStatus.READY);
    }

    /** Replaces the rows by those of the latest plan. */
    void updateRows() {
        PlanResult.Review review = live.reviewProperty().get();
        rows.setAll(review == null ? List.of() : PlanRow.of(review));
    }

    LivePlan live() {
        return live;
    }

    ObservableList<PlanRow> rows() {
        return rows;
    }

    /** Whether the rows are older than the text, so that their positions cannot be trusted. */
    BooleanBinding outdated() {
        return outdated;
    }

    /** The row that comes from a line: the first after the given row, going round, so that asking again moves on. */
    OptionalInt rowAt(Position line, int after) {
        return IntStream.rangeClosed(1, rows.size())
                .map(distance -> (after + distance) % rows.size())
                .filter(index -> {
                    Position position = rows.get(index).position();
                    return position != null
                            && position.line() == line.line()
                            && position.file().equals(line.file());
                })
                .findFirst();
    }

    void showSource(PlanRow row) {
        Optional.ofNullable(row.position()).ifPresent(workspace.showInEditor()::send);
    }

    /** What the row's button does, if it has one. */
    Optional<Offer> offer(PlanRow row) {
        if (row instanceof PlanRow.OfStep entry) {
            return offer(entry.step());
        } else if (row instanceof PlanRow.OfDrop skipped) {
            return whileCurrent("Allow", () -> live.choices().allow(List.of(skipped.drop()), review().alignment()));
        } else if (row instanceof PlanRow.DropsHeading heading && heading.count() > 1) {
            return whileCurrent("Allow all…", this::allowAllDrops);
        } else if (row instanceof PlanRow.OfRename offer) {
            return whileCurrent(DECLARE_RENAME, () -> edits.declare(offer.rename()));
        } else if (row instanceof PlanRow.OfSpent spent) {
            return whileCurrent(
                    "Remove " + Words.count(spent.directives().size(), "directive"),
                    () -> edits.remove(spent.directives()));
        }
        return Optional.empty();
    }

    /** The edit that mends the files' errors, or some of them, if there is one. */
    Optional<Offer> offerForErrors() {
        return live.renamesBehindErrors().stream()
                .findFirst()
                .map(rename -> new Offer(DECLARE_RENAME, () -> edits.declare(rename)))
                .or(() -> workspace.analysisProperty().get().errors().stream()
                        .findFirst()
                        .filter(error -> error.fix() != null)
                        .map(error -> new Offer("Write the line", () -> edits.fix(error))));
    }

    private Optional<Offer> offer(Step step) {
        PlanResult.Review review = live.reviewProperty().get();
        List<Consent> rounding = review == null ? List.of() : Consent.toRound(step, review.alignment());
        if (step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.CHECKS_VALUES)) {
            return whileCurrent("Allow rounding", () -> live.choices().setRounding(rounding, true));
        } else if (live.choices().allowsRounding(rounding)) {
            return whileCurrent("Don't round", () -> live.choices().setRounding(rounding, false));
        }
        return live.choices()
                .consentFor(step)
                .flatMap(consent ->
                        whileCurrent("Don't drop", () -> live.choices().revoke(consent)))
                .or(() -> Optional.ofNullable(step.onlineEdit())
                        .flatMap(edit -> whileCurrent("Make online", () -> edits.makeOnline(edit))));
    }

    /** The rows stay in sight while they are out of date, and their buttons then do nothing. */
    private Optional<Offer> whileCurrent(String label, Runnable action) {
        return Optional.of(new Offer(label, () -> {
            if (live.statusProperty().get() == PlanStatus.READY) {
                action.run();
            }
        }));
    }

    /** Asks first, by name, about those that discard data. */
    void allowAllDrops() {
        PlanResult.Review review = review();
        List<SkippedDrop> drops = review.shown().skipped();
        List<String> lost = drops.stream()
                .filter(SkippedDrop::discardsData)
                .map(drop -> drop.subject().toString())
                .distinct()
                .toList();
        String names = Labels.firstLines(lost, MAX_NAMED_DROPS);
        String text = lost.isEmpty()
                ? "None of them discards data."
                : "Applying the plan will then discard the data of:\n\n" + names;
        if (services.dialogs().confirm("Allow " + Words.count(drops.size(), "drop") + "?", text, "Allow")) {
            live.choices().allow(drops, review.alignment());
        }
    }

    void exportPlan() {
        export(review().shown(), "plan.sql", true);
    }

    /** Saves a plan as a script for psql. Only its owner may read it, since the user's own SQL can hold a password. */
    void export(Plan plan, String suggestedName, boolean withPreSql) {
        OpenProject project = requireNonNull(workspace.projectProperty().get());
        String target =
                requireNonNull(workspace.targetProperty().get()).target().describe();
        Timeouts timeouts = workspace.timeoutsProperty().get();
        services.dialogs().chooseSaveFile("Export as a script", suggestedName).ifPresent(file -> {
            Callable<Path> write = () -> {
                PreSql preSql = withPreSql ? project.config().preSql(project.folder()) : PreSql.NONE;
                List<String> lines = new ArrayList<>(PlanText.header(target, "Plan for", plan));
                lines.addAll(PlanScript.lines(
                        new PlanText(plan, PlanText.Detail.LOCKS_AND_SIZES, preSql, Set.of()), timeouts));
                AtomicFiles.writePrivately(file, String.join("\n", lines) + "\n");
                return file;
            };
            services.background()
                    .runInOrder(
                            write,
                            this::exported,
                            failure -> services.errors().report("Could not export the script", failure));
        });
    }

    private void exported(Path file) {
        workspace.warnIfReadAsSchema(file, () -> announce.accept("Exported " + file));
    }

    private PlanResult.Review review() {
        return requireNonNull(live.reviewProperty().get());
    }
}
