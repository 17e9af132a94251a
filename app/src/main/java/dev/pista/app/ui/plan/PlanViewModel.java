package dev.pista.app.ui.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.edit.DirectiveEdits;
import dev.pista.engine.edit.TextEdit;
import dev.pista.engine.files.AtomicFiles;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.report.PlanScript;
import dev.pista.engine.report.PlanText;
import dev.pista.engine.report.PreSql;
import dev.pista.engine.report.Words;
import dev.pista.engine.text.Position;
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

    private final LivePlan live;
    private final Workspace workspace;
    private final Services services;
    private final Consumer<String> announce;
    private final ObservableList<PlanRow> rows = FXCollections.observableArrayList();
    private final BooleanBinding outdated;

    public PlanViewModel(LivePlan live, Workspace workspace, Services services, Consumer<String> announce) {
        this.live = live;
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

    /** Does what the row's button does, if it has one. */
    void act(PlanRow row) {
        if (row instanceof PlanRow.OfDrop skipped) {
            live.choices().allow(List.of(skipped.drop()), review().alignment());
        } else if (row instanceof PlanRow.DropsHeading) {
            allowAllDrops();
        } else if (row instanceof PlanRow.OfRename offer) {
            writeDirective(offer.rename().directive(), requireNonNull(offer.position()));
        } else if (row instanceof PlanRow.OfStep entry) {
            Step.OnlineEdit edit = entry.step().onlineEdit();
            live.choices().consentFor(entry.step()).ifPresentOrElse(live.choices()::revoke, () -> {
                if (edit != null) {
                    writeDirective(edit.directive(), edit.position());
                }
            });
        }
    }

    /** The label of the row's button, if it has one. */
    Optional<String> action(PlanRow row) {
        if (row instanceof PlanRow.OfStep entry) {
            if (live.choices().consentFor(entry.step()).isPresent()) {
                return Optional.of("Don't drop");
            }
            return Optional.ofNullable(entry.step().onlineEdit()).map(edit -> "Make online");
        }
        if (row instanceof PlanRow.OfDrop) {
            return Optional.of("Allow");
        }
        if (row instanceof PlanRow.DropsHeading heading && heading.count() > 1) {
            return Optional.of("Allow all…");
        }
        return row instanceof PlanRow.OfRename ? Optional.of("Declare rename") : Optional.empty();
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
        String names = lost.stream().limit(MAX_NAMED_DROPS).collect(joining("\n"))
                + (lost.size() > MAX_NAMED_DROPS ? "\nand " + (lost.size() - MAX_NAMED_DROPS) + " more" : "");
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

    /** Saves a plan as a script for psql. */
    void export(Plan plan, String suggestedName, boolean withPreSql) {
        OpenProject project = requireNonNull(workspace.projectProperty().get());
        String target =
                requireNonNull(workspace.targetProperty().get()).target().describe();
        services.dialogs().chooseSaveFile("Export as a script", suggestedName).ifPresent(file -> {
            Callable<Path> write = () -> {
                PreSql preSql = withPreSql ? project.config().preSql(project.folder()) : PreSql.NONE;
                List<String> lines = new ArrayList<>(PlanText.header(target, "Plan for", plan));
                lines.addAll(PlanScript.lines(new PlanText(plan, PlanText.Detail.LOCKS_AND_SIZES, preSql, Set.of())));
                AtomicFiles.write(file, String.join("\n", lines) + "\n");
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

    private void writeDirective(String directive, Position position) {
        Optional<Document> found = workspace.documents().named(position.file());
        if (outdated.get() || found.isEmpty()) {
            return;
        }
        Document document = found.get();
        workspace.showInEditor().send(position);
        TextEdit edit = DirectiveEdits.above(document.text(), position.offset(), directive);
        document.replace(edit.start(), edit.end(), edit.text());
        announce.accept("Wrote -- pista:" + directive + " into " + document.name());
    }
}
