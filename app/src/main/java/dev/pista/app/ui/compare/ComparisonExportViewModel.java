package dev.pista.app.ui.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.ProjectEdits;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.PlanScript;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.compare.FileCopy;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.compare.Side;
import dev.pista.engine.workflow.compare.Sides;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.report.ComparisonReport;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Status;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes a comparison elsewhere: into a script, a report, or the project's files. */
final class ComparisonExportViewModel {

    private final Services services;
    private final Workspace workspace;
    private final ProjectEdits edits;
    private final CompareViewModel compare;
    private final TreeViewModel tree;
    private final SyncViewModel sync;
    private final Consumer<String> announce;

    ComparisonExportViewModel(
            Services services,
            Workspace workspace,
            ProjectEdits edits,
            CompareViewModel compare,
            TreeViewModel tree,
            SyncViewModel sync,
            Consumer<String> announce) {
        this.services = services;
        this.workspace = workspace;
        this.edits = edits;
        this.compare = compare;
        this.tree = tree;
        this.sync = sync;
        this.announce = announce;
    }

    void saveScript() {
        Plan plan = requireNonNull(sync.planned.get()).plan();
        Timeouts timeouts = workspace.timeoutsProperty().get();
        Sides sides = listing().comparison().sides();
        String heading = Quoting.comment("Makes " + describe(sides.target()) + " match " + describe(sides.source())
                + " in the ticked differences");
        save(
                "Save the sync as a script",
                "sync.sql",
                () -> (heading + "\n" + PlanScript.of(plan, timeouts)).getBytes(UTF_8));
    }

    /** It has every difference that is not hidden, and the script for those that are ticked. */
    void saveReport() {
        Listing listing = listing();
        SyncViewModel.Planned planned = sync.planned.get();
        String script = planned == null
                ? ""
                : Quoting.comment("For " + Words.number(planned.sync().deltas().size()) + " of "
                                + Words.count(listing.deltas().size(), "difference"))
                        + "\n"
                        + String.join(
                                "\n",
                                PlanText.of(planned.plan(), PlanText.Detail.LOCKS_AND_SIZES)
                                        .body());
        save(
                "Export a report",
                "comparison.html",
                () -> ComparisonReport.of(listing, script).getBytes(UTF_8));
    }

    /** Asks where to, and makes the content on another thread. */
    private void save(String title, String suggestedName, Callable<byte[]> content) {
        services.dialogs()
                .chooseSaveFile(title, suggestedName)
                .ifPresent(file -> services.background()
                        .runInOrder(
                                () -> {
                                    AtomicFiles.write(file, content.call());
                                    return file;
                                },
                                saved -> workspace.warnIfReadAsSchema(saved, () -> announce.accept("Saved " + saved)),
                                failure -> services.errors().report("Could not save " + file.getFileName(), failure)));
    }

    /** Copies the ticked differences, or else the one in focus. The files are edited, and saving is up to the user. */
    void copyIntoFiles() {
        Listing listing = listing();
        Sides sides = listing.comparison().sides();
        OpenProject project = requireNonNull(workspace.projectProperty().get());
        List<Delta> deltas = toCopy(listing);
        if (deltas.isEmpty()) {
            announce.accept("Tick the differences to copy");
            return;
        }
        // The side that has the objects comes first, since that is where a hotfix is.
        boolean inTargetOnly = deltas.stream().allMatch(delta -> delta.status() == Status.REMOVED);
        Map<String, Boolean> choices = new LinkedHashMap<>();
        Stream.of(!inTargetOnly, inTargetOnly)
                .filter(fromSource -> !compare.sides.isEditedFiles(fromSource))
                .forEach(fromSource -> choices.put(fromSource ? "From source" : "From target", fromSource));
        String what = deltas.size() == 1 ? deltas.get(0).label() : Words.count(deltas.size(), "difference");
        String text = """
        Source: %s
        Target: %s

        For %s, the files will say what the side that you choose says. What it lacks is removed from them.
        The files are not saved, so you can review or undo the edit.""".formatted(sides.source().name(), sides.target().name(), what);
        services.dialogs()
                .choose("Copy into the files of " + project.name() + "?", text, List.copyOf(choices.keySet()))
                .map(choices::get)
                .ifPresent(fromSource ->
                        copy(listing, deltas.stream().map(Delta::id).toList(), fromSource, project));
    }

    private List<Delta> toCopy(Listing listing) {
        Set<ObjectId> ticked = tree.ticked.get();
        Branch.Focus focus = tree.focus.get();
        return listing.deltas().stream()
                .filter(delta -> ticked.isEmpty()
                        ? focus != null
                                && (delta.id().equals(focus.part())
                                        || delta.holder().equals(focus.part()))
                        : ticked.contains(delta.id()))
                .toList();
    }

    private void copy(Listing listing, List<ObjectId> ids, boolean fromSource, OpenProject project) {
        Config config = compare.sides.config(project);
        List<SourceFile> before = workspace.documents().sources();
        Supplier<List<SourceFile>> files = compare.sides.editedFiles();
        String title = "Could not copy into the files";
        services.background()
                .run(
                        () -> FileCopy.copy(
                                listing,
                                ids,
                                fromSource,
                                files.get(),
                                config.with(
                                        ConfigKey.OMIT_SCHEMA, project.project().needsBareNames())),
                        texts -> {
                            if (before.equals(workspace.documents().sources())) {
                                edit(texts);
                            } else {
                                services.errors().report(title, "They were edited meanwhile. Try again.");
                            }
                        },
                        failure -> services.errors().report(title, failure));
    }

    private void edit(Map<String, String> texts) {
        // A hotfix that was just adopted must not stay ticked for a sync that would drop it.
        tree.ticked.set(Set.of());
        edits.rewriteOrCreate(texts, changed -> tell(texts, changed));
    }

    private void tell(Map<String, String> texts, String changed) {
        announce.accept(
                texts.isEmpty()
                        ? "The files already declare that"
                        : "Copied into " + changed + ". Review and save in the Edit view.");
        if (compare.outdated.get()) {
            compare.compare();
        }
    }

    private Listing listing() {
        return requireNonNull(compare.listing.get());
    }

    private static String describe(Side side) {
        return side instanceof Side.Database database
                ? side.name() + " (" + database.target().describe() + ")"
                : side.name();
    }
}
