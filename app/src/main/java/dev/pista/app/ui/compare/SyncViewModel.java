package dev.pista.app.ui.compare;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.apply.ApplyRequest;
import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.apply.PlanOrigin;
import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.services.Services;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.compare.ComparisonSession;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.suggest.Consent;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import dev.pista.engine.workflow.sync.Sync;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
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

/** The plan for the ticked differences, and applying it. */
final class SyncViewModel {
    private static final int MOST_NAMED = 15;

    /** A plan with what it was made from. */
    record Planned(
            Sync sync,
            Set<PlanOptions.Switch> switches,
            Plan plan,
            Declarations declarations,
            List<RenameSuggestion> renames) {}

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

    private final Services services;
    private final CompareViewModel compare;
    private final TreeViewModel tree;
    private final ApplyViewModel apply;
    private final AtomicInteger requests = new AtomicInteger();

    SyncViewModel(Services services, CompareViewModel compare, TreeViewModel tree, ApplyViewModel apply) {
        this.services = services;
        this.compare = compare;
        this.tree = tree;
        this.apply = apply;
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
        Planned reviewed = requireNonNull(planned.get());
        ComparisonRun run = compare.run().orElseThrow();
        // The files, the connections or the ticks may have changed while the question was open.
        if (!consentsToLosses(reviewed, run.sides().target().name()) || !reviewed.equals(planned.get())) {
            return;
        }
        PlanSource source = new PlanSource.Declared(
                reviewed.sync()::declarations, reviewed.sync().options(reviewed.switches()));
        Runnable compareAgain = () -> compare.run().filter(run::equals).ifPresent(same -> compare.compare());
        apply.start(new ApplyRequest(
                "a comparison with " + run.sides().source().name(),
                target().orElseThrow(),
                reviewed.plan(),
                source,
                new PlanOrigin(reviewed.declarations(), reviewed.renames(), compare.sides.unsavedFiles()),
                compareAgain));
    }

    /** Ticking a whole schema is one click, so what would lose data is named first. */
    private boolean consentsToLosses(Planned reviewed, String target) {
        List<String> losses = reviewed.plan().steps().stream()
                .filter(step ->
                        step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.DISCARDS_DATA))
                .map(step -> step.subject()
                        + reviewed.renames().stream()
                                .filter(rename -> rename.from().equals(step.subject()))
                                .map(rename -> ", which looks as if it was renamed to "
                                        + quote(rename.to().name()))
                                .collect(joining()))
                .distinct()
                .toList();
        String names = Labels.firstLines(losses, MOST_NAMED);
        return losses.isEmpty()
                || services.dialogs()
                        .confirm(
                                "Discard data in " + target + "?",
                                "The sync discards the data of:\n\n" + names,
                                "Discard and apply");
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
