package dev.pista.app.ui.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.ProjectEdits;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Signal;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.apply.Review;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.plan.print.PlanScript;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.workflow.review.Change;
import dev.pista.engine.workflow.review.DeclaredChanges;
import dev.pista.engine.workflow.review.Findings;
import dev.pista.engine.workflow.suggest.Consent;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.ObjectBinding;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The rows of the plan pane, and what can be done with them. */
public final class PlanViewModel {
    private static final int MAX_NAMED_DROPS = 15;

    private static final String DECLARE_RENAME = "Declare rename";
    private static final String ALLOW_ROUNDING = "Allow rounding";

    /** A button. */
    record Offer(String label, Runnable action) {}

    private final PlanFeed feed;
    private final PlanEdits edits;
    private final PlanChecks checks;
    private final Workspace workspace;
    private final Services services;
    private final Consumer<String> announce;
    private final ObjectBinding<@Nullable PlanRows> rows;
    private final BooleanBinding outdated;
    private final Signal<String> copies = new Signal<>();

    public PlanViewModel(
            PlanFeed feed,
            Workspace workspace,
            ProjectEdits edits,
            PlanChecks checks,
            Services services,
            Consumer<String> announce) {
        this.feed = feed;
        this.edits = new PlanEdits(workspace, edits, services, announce);
        this.checks = checks;
        this.workspace = workspace;
        this.services = services;
        this.announce = announce;
        outdated = feed.status.isNotEqualTo(PlanStatus.READY);
        rows = Bindings.createObjectBinding(this::latestRows, feed.planned, checks.changes());
        feed.planned.addListener((property, before, now) -> {
            // Only a reading in the background replaces a plan that is in force.
            if (before != null && now != null && !outdated.get() && !Review.same(before.shown(), now.shown())) {
                announce.accept(feed.targetName() + " has changed, and so has the plan");
            }
        });
    }

    /** The same for another plan. */
    public PlanViewModel of(PlanFeed other) {
        PlanViewModel model = new PlanViewModel(other, workspace, edits.edits(), checks, services, announce);
        model.copies.listen(copies::send);
        return model;
    }

    public PlanFeed feed() {
        return feed;
    }

    /** Whether the plan is that of the files in the editor. */
    public boolean isProject() {
        return feed instanceof LivePlan;
    }

    /** Those of the latest plan, with what checks have found about it; null if there is no plan. */
    public ObjectBinding<@Nullable PlanRows> rowsProperty() {
        return rows;
    }

    /** Such as {@code 279 steps}. */
    public ObservableValue<String> headline() {
        return feed.planned
                .map(Planned::shown)
                .map(plan ->
                        plan.isEmpty() ? "No changes" : Words.count(plan.steps().size(), "step"));
    }

    /** Whether the rows are older than the text, so that their positions cannot be trusted. */
    public BooleanBinding outdated() {
        return outdated;
    }

    /** True unless the plan is up to date and passes the test. */
    BooleanBinding unless(Predicate<Plan> test) {
        return Bindings.createBooleanBinding(
                () -> outdated.get() || feed.planned.get() == null || !test.test(review().shown()),
                outdated,
                feed.planned);
    }

    public void showSource(PlanRow row) {
        Optional.ofNullable(row.position()).ifPresent(workspace.showInEditor()::send);
    }

    /** Text for the clipboard. */
    Signal<String> copies() {
        return copies;
    }

    void copy(String sql) {
        copies.send(sql);
        announce.accept("Copied the statement");
    }

    void leaveOut(List<Change> changes) {
        feed.choices.setLeftOut(
                Stream.concat(feed.choices.leftOut().stream(), changes.stream()).collect(toSet()));
    }

    /** What they depend on stays too. */
    void keepOnly(List<Change> changes) {
        changeLeftOut(all -> all.allBut(changes));
    }

    void putAllBack() {
        feed.choices.setLeftOut(Set.of());
    }

    /** It comes back only with what it depends on. */
    private void putBack(Change change) {
        Set<Change> asked = new HashSet<>(feed.choices.leftOut());
        changeLeftOut(all -> {
            asked.removeAll(all.withNeeded(List.of(change)));
            return asked;
        });
    }

    /** Finding what needs what takes long for a large schema. */
    private void changeLeftOut(Function<DeclaredChanges, Set<Change>> work) {
        DeclaredChanges all = review().review().changes();
        Set<Change> before = feed.choices.leftOut();
        services.background().run(() -> work.apply(all), changes -> {
            if (before.equals(feed.choices.leftOut())) {
                feed.choices.setLeftOut(changes);
            }
        });
    }

    /** What the row's button does, if it has one. */
    Optional<Offer> offer(PlanRow row) {
        if (row instanceof PlanRow.OfItem entry) {
            Optional<Offer> own =
                    entry.steps().stream().flatMap(step -> offer(step).stream()).findFirst();
            // Leave to round is the fix for the values that preflight has found to change.
            return own.filter(offer -> offer.label().equals(ALLOW_ROUNDING))
                    .or(() -> fix(entry))
                    .or(() -> own);
        } else if (row instanceof PlanRow.OfDrop skipped) {
            return whileCurrent("Allow", () -> feed.choices.allow(List.of(skipped.drop()), review().alignment()));
        } else if (row instanceof PlanRow.DropsHeading heading && heading.count() > 1) {
            return whileCurrent("Allow all…", this::allowAllDrops);
        } else if (row instanceof PlanRow.OfLeftOut left) {
            return whileCurrent("Put back", () -> putBack(left.change().change()));
        } else if (row instanceof PlanRow.OfRename offer && isProject()) {
            return whileCurrent(DECLARE_RENAME, () -> edits.declare(offer.rename()));
        } else if (row instanceof PlanRow.OfSpent spent && isProject()) {
            return whileCurrent(
                    "Remove " + Words.count(spent.directives().size(), "directive"),
                    () -> edits.remove(spent.directives()));
        }
        return Optional.empty();
    }

    private Optional<Offer> fix(PlanRow.OfItem entry) {
        Findings.Fix fix = entry.findings().stream()
                .flatMap(finding -> Findings.fix(entry.review(), finding).stream())
                .findFirst()
                .orElse(null);
        if (fix instanceof Findings.Fix.Statement statement) {
            return Optional.of(new Offer("Copy the UPDATE", () -> copy(statement.sql())));
        }
        return fix instanceof Findings.Fix.Line line && isProject()
                ? whileCurrent("Write " + line.text().strip(), () -> edits.begin(line))
                : Optional.empty();
    }

    List<RenameSuggestion> renamesBehindErrors() {
        return feed instanceof LivePlan live ? live.renamesBehindErrors() : List.of();
    }

    private @Nullable PlanRows latestRows() {
        Planned planned = feed.planned.get();
        return planned == null
                ? null
                : new PlanRows(
                        planned,
                        Findings.of(
                                planned.review(),
                                checks.of(planned.reviewed().target().target())));
    }

    /** The edit that mends the files' errors, or some of them, if there is one. */
    Optional<Offer> offerForErrors() {
        return renamesBehindErrors().stream()
                .findFirst()
                .map(rename -> new Offer(DECLARE_RENAME, () -> edits.declare(rename)))
                .or(() -> workspace.analysisProperty().get().errors().stream()
                        .findFirst()
                        .filter(error -> error.fix() != null)
                        .map(error -> new Offer("Write the line", () -> edits.fix(error))));
    }

    private Optional<Offer> offer(Step step) {
        Planned review = feed.planned.get();
        List<Consent> rounding = review == null ? List.of() : Consent.toRound(step, review.alignment());
        if (step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.CHECKS_VALUES)) {
            return whileCurrent(ALLOW_ROUNDING, () -> feed.choices.setRounding(rounding, true));
        } else if (feed.choices.allowsRounding(rounding)) {
            return whileCurrent("Don't round", () -> feed.choices.setRounding(rounding, false));
        }
        return feed.choices
                .consentFor(step)
                .flatMap(consent -> whileCurrent("Don't drop", () -> feed.choices.revoke(consent)))
                .or(() -> offerOnline(step));
    }

    /** Only the project's files can take a directive for one step. */
    private Optional<Offer> offerOnline(Step step) {
        Step.OnlineEdit edit = step.onlineEdit();
        if (edit != null && isProject()) {
            return whileCurrent("Make online", () -> edits.makeOnline(edit));
        }
        return edit != null
                        || step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.HAS_ONLINE_FORM)
                ? whileCurrent("Plan online", () -> feed.onlineProperty().set(true))
                : Optional.empty();
    }

    /** The rows stay in sight while they are out of date, and their buttons then do nothing. */
    private Optional<Offer> whileCurrent(String label, Runnable action) {
        return Optional.of(new Offer(label, () -> {
            if (feed.status.get() == PlanStatus.READY) {
                action.run();
            }
        }));
    }

    /** Asks first, by name, about those that discard data. */
    void allowAllDrops() {
        Planned review = review();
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
            feed.choices.allow(drops, review.alignment());
        }
    }

    /** Whichever plan is in sight. */
    void exportShownPlan() {
        ReviewedPlan shown = requireNonNull(workspace.shownPlanProperty().getValue());
        Plan plan = shown.plan();
        boolean asOne =
                workspace.oneTransactionProperty().get() && plan.obstacles().isEmpty();
        export(asOne ? LockAnalyzer.asOneTransaction(plan) : plan, shown, "plan.sql", true);
    }

    void exportReverse(Plan reverse) {
        export(reverse, review().reviewed(), "reverse.sql", false);
    }

    /** Saves a plan as a script for psql. Only its owner may read it, since the user's own SQL can hold a password. */
    private void export(Plan plan, ReviewedPlan origin, String suggestedName, boolean withPreSql) {
        OpenProject project = workspace.projectProperty().get();
        String target = origin.target().target().describe();
        Timeouts timeouts = workspace.timeoutsProperty().get();
        services.dialogs().chooseSaveFile("Export as a script", suggestedName).ifPresent(file -> {
            Callable<Path> write = () -> {
                PreSql preSql = withPreSql && project != null ? project.config().preSql(project.folder()) : PreSql.NONE;
                List<String> lines = new ArrayList<>(PlanText.header(target, "Plan for", plan));
                origin.leftOut().forEach(left -> lines.add(Quoting.comment("Left out: " + left.label())));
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

    private Planned review() {
        return requireNonNull(feed.planned.get());
    }
}
