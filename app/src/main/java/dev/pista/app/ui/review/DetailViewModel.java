package dev.pista.app.ui.review;

import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.plan.PlanRow;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.compare.SideBySide;
import dev.pista.engine.workflow.review.Change;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.review.LeftOut;
import dev.pista.engine.workflow.review.PlanReview;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** What is shown about the selected row, beyond its card. Some of it takes long for a large schema, and comes later. */
final class DetailViewModel {
    private static final int MOST_NAMED = 4;

    /** An object before and after, and the name of the part of it that the row is about, if that is not the whole. */
    record Definitions(SideBySide texts, String part) {}

    /** A file's text, and the place of a declaration in it. */
    record Declaration(String text, Position position) {}

    final ObjectProperty<@Nullable PlanRow> row = new SimpleObjectProperty<>();

    /** Null if the row is about no object. */
    final ObjectProperty<@Nullable Definitions> definitions = new SimpleObjectProperty<>();

    /** What leaving the row out would leave out, if that is more than the row shows; empty otherwise. */
    final StringProperty consequence = new SimpleStringProperty("");

    private final Services services;
    private final Workspace workspace;
    private final boolean ofProject;

    DetailViewModel(Services services, Workspace workspace, boolean ofProject) {
        this.services = services;
        this.workspace = workspace;
        this.ofProject = ofProject;
        row.addListener((property, before, now) -> {
            consequence.set("");
            if (now instanceof PlanRow.OfItem entry) {
                describe(entry);
            } else {
                definitions.set(null);
            }
        });
    }

    /** Another source's positions may be in other files of the same names, so they count only where the project agrees. */
    Optional<Declaration> declaration() {
        PlanRow shown = row.get();
        Position position = shown == null ? null : shown.position();
        boolean holds = ofProject
                || (shown instanceof PlanRow.OfItem entry
                        && entry.item().object() != null
                        && Objects.equals(
                                position,
                                workspace
                                        .analysisProperty()
                                        .get()
                                        .declarations()
                                        .position(entry.item().object())));
        return position == null || !holds
                ? Optional.empty()
                : workspace
                        .documents()
                        .named(position.file())
                        .map(document -> new Declaration(document.text(), position));
    }

    private void describe(PlanRow.OfItem entry) {
        PlanReview review = entry.review();
        ObjectId object = entry.item().object();
        if (object == null) {
            definitions.set(null);
        } else {
            whileSelected(entry, () -> definitionsOf(review, object), definitions::set);
        }
        whileSelected(entry, () -> consequenceOf(review, entry.item()), consequence::set);
    }

    private <T> void whileSelected(PlanRow selected, Callable<T> work, Consumer<T> show) {
        services.background().run(work, result -> {
            if (selected.equals(row.get())) {
                show.accept(result);
            }
        });
    }

    private static Definitions definitionsOf(PlanReview review, ObjectId object) {
        ObjectId holder = review.holder(object);
        PlanReview.BeforeAndAfter texts = review.definitions(holder);
        return new Definitions(
                SideBySide.of(texts.after(), texts.before()), holder.equals(object) ? "" : object.name());
    }

    private static String consequenceOf(PlanReview review, Item item) {
        Set<Change> already = review.leftOut().stream().map(LeftOut::change).collect(toSet());
        List<String> labels = review.changes().leftOutWith(item.changes()).stream()
                .filter(left -> !already.contains(left.change()))
                .filter(left -> !(left.change() instanceof Change.Execute && left.needs() == null))
                .filter(left -> !(left.change() instanceof Change.OfObject own
                        && own.id().equals(item.object())))
                .map(LeftOut::label)
                .toList();
        return labels.isEmpty() ? "" : "Leaving it out also leaves out " + Words.list(labels, MOST_NAMED) + ".";
    }
}
