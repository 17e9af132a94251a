package dev.pista.app.ui.review;

import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.apply.ApplyRequest;
import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.apply.PlanOrigin;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.plan.Chip;
import dev.pista.app.ui.plan.Filter;
import dev.pista.app.ui.plan.Grouping;
import dev.pista.app.ui.plan.PlanRows;
import dev.pista.app.ui.plan.PlanViewModel;
import dev.pista.app.ui.plan.SourcePlan;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Signal;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.review.Item;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.StringBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Which plan the Review view shows, and how. For the FX thread. */
final class ReviewViewModel {
    static final String SUMMARY = "Summary";
    static final String STEPS = "Steps";

    /** The project's, unless a request has taken its place. */
    final ObjectProperty<PlanViewModel> plan;

    final ObjectProperty<@Nullable ReviewRequest> request = new SimpleObjectProperty<>();
    final StringProperty page = new SimpleStringProperty(SUMMARY);
    final ObjectProperty<Filter> filter = new SimpleObjectProperty<>(Filter.NONE);
    final ObjectProperty<Grouping> grouping = new SimpleObjectProperty<>(Grouping.RISK);
    final BooleanProperty compact = new SimpleBooleanProperty(true);

    /** Asks the view to select an item of its plan. */
    final Signal<Item> itemWanted = new Signal<>();

    /** Why the requested plan may not be applied, though there is one; empty otherwise. */
    final StringBinding refusal;

    private final Services services;
    private final Workspace workspace;
    private final PlanViewModel project;
    private final ApplyViewModel apply;
    private final ObservableValue<@Nullable ReviewedPlan> reviewed;
    private @Nullable SourcePlan source;

    ReviewViewModel(Services services, Workspace workspace, PlanViewModel project, ApplyViewModel apply) {
        this.services = services;
        this.workspace = workspace;
        this.project = project;
        this.apply = apply;
        plan = new SimpleObjectProperty<>(project);
        reviewed = plan.flatMap(shown -> shown.feed().reviewedProperty());
        refusal = Bindings.createStringBinding(
                () -> applyRequest()
                        .flatMap(asked -> apply.refusal(
                                asked.connection(),
                                asked.reviewed(),
                                asked.origin().declarations()))
                        .orElse(""),
                reviewed,
                request);
        workspace.opened().listen(opened -> {
            if (source == null) {
                startOver();
            }
        });
    }

    ObservableValue<@Nullable ReviewedPlan> reviewed() {
        return reviewed;
    }

    void open(ReviewRequest asked) {
        closeSource();
        ActiveTarget target = new ActiveTarget(
                asked.connection().saved().name(), asked.connection().target());
        source = new SourcePlan(asked.title(), target, asked.source(), asked.annotator(), workspace, services.errors());
        startOver();
        request.set(asked);
        plan.set(project.of(source));
    }

    /** Goes back to the project's plan. */
    void close() {
        closeSource();
        startOver();
        request.set(null);
        plan.set(project);
    }

    void showTable(Filter.Subject table) {
        filter.set(filter.get().withTable(table));
        page.set(STEPS);
    }

    /** Filters by each chip in turn, and then by none. */
    void nextChip() {
        PlanRows rows = plan.get().rowsProperty().get();
        Optional<Chip> last = filter.get().chips().stream().max(Comparator.naturalOrder());
        Set<Chip> next = (rows == null ? Set.<Chip>of() : rows.counts().keySet())
                .stream()
                        .filter(chip -> last.isEmpty() || chip.compareTo(last.get()) > 0)
                        .limit(1)
                        .collect(toSet());
        filter.set(filter.get().withChips(next));
    }

    void nextGrouping() {
        Grouping[] all = Grouping.values();
        grouping.set(all[(List.of(all).indexOf(grouping.get()) + 1) % all.length]);
        page.set(STEPS);
    }

    /** Reads the catalogs again, in the background. An apply does that itself when it ends. */
    void recheck() {
        if (!apply.busyProperty().get()) {
            project.feed().recheck();
            Optional.ofNullable(source).ifPresent(SourcePlan::recheck);
        }
    }

    /** The same, if one of the plans is for this database. */
    void recheck(Target database) {
        Stream<Target> planned = Stream.concat(
                Stream.ofNullable(workspace.targetProperty().get()).map(ActiveTarget::target),
                Stream.ofNullable(request.get()).map(asked -> asked.connection().target()));
        // Another connection may reach the same database under another role or host name.
        if (planned.anyMatch(target -> target.database().equals(database.database()))) {
            recheck();
        }
    }

    BooleanBinding cannotApply() {
        return Bindings.createBooleanBinding(() -> applyRequest().isEmpty(), reviewed, request)
                .or(refusal.isNotEmpty())
                .or(apply.busyProperty());
    }

    /** It always asks, so that a key that is held down cannot run the next plan unseen. */
    void apply() {
        applyRequest().ifPresent(asked -> {
            String target = asked.connection().saved().name();
            boolean confirmed = DiscardQuestion.in(asked.reviewed())
                    ? DiscardQuestion.confirm(
                            services.dialogs(), asked.reviewed(), asked.origin().renames(), "The plan", target)
                    : asked.connection().environment() == Environment.PRODUCTION
                            || services.dialogs()
                                    .confirm(
                                            "Apply to " + target + "?",
                                            asked.title() + ": "
                                                    + Words.count(
                                                            asked.reviewed()
                                                                    .steps()
                                                                    .size(),
                                                            "step") + ".",
                                            "Apply");
            if (confirmed) {
                apply.start(asked);
            }
        });
    }

    private Optional<ApplyRequest> applyRequest() {
        ReviewRequest asked = request.get();
        ReviewedPlan shown = reviewed.getValue();
        SourcePlan feed = source;
        if (asked == null
                || feed == null
                || shown == null
                || shown.plan().isEmpty()
                || !feed.equals(plan.get().feed())) {
            return Optional.empty();
        }
        return Optional.of(new ApplyRequest(
                shown.title(asked.title()),
                asked.connection(),
                shown.plan(),
                shown.source(),
                new PlanOrigin(shown.declarations(), shown.renames(), List.of(), asked.reverts()),
                () -> {
                    feed.refresh();
                    asked.afterwards().run();
                }));
    }

    private void startOver() {
        filter.set(Filter.NONE);
        page.set(SUMMARY);
    }

    private void closeSource() {
        if (source != null) {
            source.close();
            source = null;
        }
    }
}
