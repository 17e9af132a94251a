package dev.pista.app.ui.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.apply.ApplyRequest;
import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.apply.PlanOrigin;
import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.plan.Annotator;
import dev.pista.app.ui.review.DiscardQuestion;
import dev.pista.app.ui.review.ReviewRequest;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.compare.ComparisonSession;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.compare.Side;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.suggest.Consent;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import dev.pista.engine.workflow.sync.Sync;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.ObjectBinding;
import javafx.beans.binding.StringBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The plan for the ticked differences, and applying it. */
final class SyncViewModel {

    /** A plan with what it was made from. */
    record Planned(
            Sync sync,
            Set<PlanOptions.Switch> switches,
            Plan plan,
            Declarations declarations,
            List<RenameSuggestion> renames) {
        PlanSource.Declared source() {
            return new PlanSource.Declared(sync::declarations, sync.options(switches));
        }
    }

    /** Null while there is none for just the differences that are ticked now. */
    final ObjectProperty<@Nullable Planned> planned = new SimpleObjectProperty<>();

    /** The plan with the locks that the apply options would have it hold. */
    final ObjectProperty<@Nullable Plan> shown = new SimpleObjectProperty<>();

    /** Why the ticked differences have no plan; empty if they have one or it is being made. */
    final StringProperty failure = new SimpleStringProperty("");

    /** The differences that are not ticked and are synced all the same. */
    final ObjectProperty<Set<ObjectId>> pulledIn = new SimpleObjectProperty<>(Set.of());

    final BooleanProperty online = new SimpleBooleanProperty();

    /** Whether type changes may round or cut values. It is for the differences that were ticked when it was given. */
    final BooleanProperty rounding = new SimpleBooleanProperty();

    /** Why a plan that is in sight cannot be applied; empty if it can, or there is none. */
    final StringBinding refusal;

    /** The plan for checks to work on; null if there is none, or the target is files. */
    final ObjectBinding<@Nullable ReviewedPlan> reviewed;

    private final Services services;
    private final CompareViewModel compare;
    private final TreeViewModel tree;
    private final ApplyViewModel apply;
    private final Consumer<ReviewRequest> review;
    private final AtomicInteger requests = new AtomicInteger();

    SyncViewModel(
            Services services,
            CompareViewModel compare,
            TreeViewModel tree,
            ApplyViewModel apply,
            Consumer<ReviewRequest> review) {
        this.services = services;
        this.compare = compare;
        this.tree = tree;
        this.apply = apply;
        this.review = review;
        reviewed = Bindings.createObjectBinding(this::asReviewed, planned, compare.outdated);
        Stream.<ObservableValue<?>>of(tree.ticked, compare.listing)
                .forEach(cause -> cause.addListener((property, before, now) -> rounding.set(false)));
        Stream.<ObservableValue<?>>of(tree.ticked, compare.listing, compare.relisting, online, rounding)
                .forEach(cause -> cause.addListener((property, before, now) -> plan()));
        shown.bind(planned.flatMap(current -> apply.asItWouldRun(current.plan())));
        refusal =
                Bindings.createStringBinding(this::findRefusal, planned, shown, compare.outdated, apply.busyProperty());
    }

    Optional<ActiveConnection> target() {
        return compare.run().map(ComparisonRun::target);
    }

    BooleanBinding offersRounding() {
        return rounding.or(Bindings.createBooleanBinding(
                () -> planned.get() != null
                        && planned.get().plan().steps().stream().anyMatch(Consent::concernsValues),
                planned));
    }

    BooleanBinding noStatements() {
        return Bindings.createBooleanBinding(
                () -> planned.get() == null || planned.get().plan().isEmpty(), planned);
    }

    void apply() {
        Planned current = requireNonNull(planned.get());
        ComparisonRun run = compare.run().orElseThrow();
        // Ticking a whole table is one click, so what would lose data is named first. The files, the connections or
        // the ticks may change while that question is open.
        if (!DiscardQuestion.confirm(
                        services.dialogs(),
                        current.plan(),
                        current.renames(),
                        "The sync",
                        run.sides().target().name())
                || !current.equals(planned.get())) {
            return;
        }
        apply.start(new ApplyRequest(
                title(run),
                target().orElseThrow(),
                current.plan(),
                current.source(),
                new PlanOrigin(current.declarations(), current.renames(), compare.sides.unsavedFiles(), ""),
                compareAgain(run)));
    }

    /** Opens the sync in the Review view. */
    void review() {
        ComparisonRun run = compare.run().orElseThrow();
        review.accept(new ReviewRequest(
                title(run),
                target().orElseThrow(),
                requireNonNull(planned.get()).source(),
                Annotator.NONE,
                "",
                compareAgain(run)));
    }

    private static String title(ComparisonRun run) {
        return "a comparison with " + run.sides().source().name();
    }

    private Runnable compareAgain(ComparisonRun run) {
        return () -> compare.run().filter(run::equals).ifPresent(same -> compare.compare());
    }

    private @Nullable ReviewedPlan asReviewed() {
        Planned current = planned.get();
        ActiveConnection connection = target().orElse(null);
        return current == null || connection == null || compare.outdated.get()
                ? null
                : new ReviewedPlan(
                        new ActiveTarget(connection.saved().name(), connection.target()),
                        current.source(),
                        current.plan(),
                        current.declarations(),
                        current.renames(),
                        List.of());
    }

    private String findRefusal() {
        Planned current = planned.get();
        Listing listing = compare.listing.get();
        if (current == null || listing == null || current.plan().isEmpty()) {
            return "";
        }
        ServerInfo server = listing.comparison().server(false);
        if (server == null) {
            return "The target is files, so there is nothing to apply this to.";
        } else if (compare.outdated.get()) {
            return "The files have changed. Compare again to apply.";
        } else if (server.standby()) {
            return "The target is a standby. Compare with the primary to apply.";
        } else if (apply.busyProperty().get()) {
            return "An apply is running.";
        }
        return target().flatMap(connection -> apply.refusal(connection, current.plan(), current.declarations()))
                .orElse("");
    }

    private void plan() {
        int request = requests.incrementAndGet();
        planned.set(null);
        failure.set("");
        pulledIn.set(Set.of());
        Listing listing = compare.listing.get();
        Set<ObjectId> ticked = tree.ticked.get();
        if (listing == null || ticked.isEmpty() || compare.relisting.get()) {
            return;
        }
        Set<PlanOptions.Switch> switches = online.get() ? Set.of(PlanOptions.Switch.ONLINE) : Set.of();
        boolean mayRound = rounding.get();
        Function<ComparisonSession, Planned> work = session -> {
            if (request != requests.get()) {
                throw new CancelledException();
            }
            Sync sync = mayRound ? listing.sync(ticked).allowingRounding() : listing.sync(ticked);
            Plan plan = session.plan(sync, switches);
            if (listing.comparison().sides().target() instanceof Side.Database database) {
                plan = Estimates.from(apply.history()).addTo(plan, database.target());
            }
            Declarations declarations = sync.declarations();
            return new Planned(sync, switches, plan, declarations, sync.renames(declarations, plan));
        };
        compare.run()
                .ifPresent(run -> run.withSession(
                        work,
                        result -> {
                            if (request == requests.get()) {
                                pulledIn.set(result.sync().pulledIn().stream()
                                        .map(pulled -> pulled.delta().id())
                                        .collect(toSet()));
                                planned.set(result);
                            }
                        },
                        cause -> {
                            if (request == requests.get()) {
                                failure.set(services.errors().explain("Could not plan the sync", cause));
                            }
                        }));
    }
}
