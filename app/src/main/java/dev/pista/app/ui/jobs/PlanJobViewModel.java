package dev.pista.app.ui.jobs;

import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.apply.Review;
import dev.pista.engine.database.connect.Cancellation;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;

/** The state of one kind of work on a reviewed plan. Starting it again replaces what is running. For the FX thread. */
public final class PlanJobViewModel<T> {
    /** The work itself, which runs on another thread and may say how it is getting on. */
    public interface Work<T> {
        T run(Cancellation cancellation, Consumer<String> progress);
    }

    /** Nothing, work under way with its latest words, a failure, or a result. */
    sealed interface State<T> {}

    record Idle<T>() implements State<T> {}

    record Running<T>(String progress) implements State<T> {}

    record Failed<T>(String message) implements State<T> {}

    record Done<T>(ReviewedPlan subject, T result) implements State<T> {}

    private final Services services;
    private final Workspace workspace;
    private final ReadOnlyObjectWrapper<State<T>> state = new ReadOnlyObjectWrapper<>(new Idle<>());
    private final BooleanBinding nothingToWorkOn;
    private final BooleanBinding outdated;
    private Cancellation current = new Cancellation();

    /** The listener hears of each result, with the plan that the work was started for. */
    public PlanJobViewModel(Services services, Workspace workspace, BiConsumer<ReviewedPlan, T> onResult) {
        state.addListener((property, before, now) -> {
            if (now instanceof Done<T> done) {
                onResult.accept(done.subject(), done.result());
            }
        });
        this.services = services;
        this.workspace = workspace;
        nothingToWorkOn = Bindings.createBooleanBinding(() -> plan().isEmpty(), workspace.shownPlanProperty());
        outdated = Bindings.createBooleanBinding(
                () -> state.get() instanceof Done<T> done
                        && plan().filter(now -> isSame(now, done.subject())).isEmpty(),
                state,
                workspace.shownPlanProperty());
    }

    /** Runs the action when the window turns to another database, of which a result says nothing. */
    void onNewTarget(Runnable action) {
        workspace.targetProperty().addListener((property, before, now) -> action.run());
    }

    /** The plan in sight, if there is one and it has steps. */
    public Optional<ReviewedPlan> plan() {
        return Optional.ofNullable(workspace.shownPlanProperty().getValue())
                .filter(reviewed -> !reviewed.plan().isEmpty());
    }

    public BooleanBinding nothingToWorkOn() {
        return nothingToWorkOn;
    }

    public void start(ReviewedPlan subject, String firstWords, Work<T> work) {
        current.request();
        Cancellation mine = new Cancellation();
        current = mine;
        Consumer<State<T>> show = next -> {
            if (!mine.isRequested()) {
                state.set(next);
            }
        };
        state.set(new Running<>(firstWords));
        services.background()
                .run(
                        () -> work.run(mine, words -> Background.onFx(() -> show.accept(new Running<>(words)))),
                        result -> show.accept(new Done<>(subject, result)),
                        failure -> show.accept(new Failed<>(
                                mine.isRequested() ? "" : services.errors().explain("Something went wrong", failure))));
    }

    public void cancel() {
        current.request();
        state.set(new Idle<>());
    }

    ReadOnlyObjectProperty<State<T>> stateProperty() {
        return state.getReadOnlyProperty();
    }

    /** Whether the result is about another plan or target than the one under review. */
    BooleanBinding outdated() {
        return outdated;
    }

    private static boolean isSame(ReviewedPlan one, ReviewedPlan other) {
        return one.target().equals(other.target()) && Review.same(one.plan(), other.plan());
    }
}
