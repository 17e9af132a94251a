package dev.pista.app.ui.compare;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.workflow.compare.Comparison;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.compare.Side;
import dev.pista.engine.workflow.compare.Sides;
import dev.pista.engine.workflow.sync.Hiding;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** Compares the picked sides, and keeps the listing in step with the switches. */
final class CompareViewModel {
    enum Phase {
        IDLE,
        LOADING,
        FAILED,
        READY
    }

    final SidesViewModel sides;
    final SwitchesViewModel switches;
    final ObjectProperty<Phase> phase = new SimpleObjectProperty<>(Phase.IDLE);
    final StringProperty failure = new SimpleStringProperty("");
    final StringProperty sourceProgress = new SimpleStringProperty("");
    final StringProperty targetProgress = new SimpleStringProperty("");

    /** Null unless the phase is {@code READY}. */
    final ObjectProperty<@Nullable Listing> listing = new SimpleObjectProperty<>();

    /** Whether a side's files have been edited since they were compared. */
    final BooleanProperty outdated = new SimpleBooleanProperty();

    /** Whether the listing is being made again for other switches. */
    final BooleanProperty relisting = new SimpleBooleanProperty();

    private final Services services;
    private final Workspace workspace;
    private @Nullable ComparisonRun run;
    private @Nullable Comparison comparison;

    /** Counts starts and stops, so that a password that takes long cannot start what is no longer wanted. */
    private int attempts;

    CompareViewModel(Services services, Workspace workspace, SidesViewModel sides) {
        this.services = services;
        this.workspace = workspace;
        this.sides = sides;
        switches = new SwitchesViewModel(services);
        sides.source.addListener((property, before, now) -> stop());
        sides.target.addListener((property, before, now) -> stop());
        switches.property().addListener((property, before, now) -> follow(before, now));
        workspace
                .documents()
                .onChange(() -> outdated.set(run != null && (sides.isEditedFiles(true) || sides.isEditedFiles(false))));
    }

    BooleanBinding incomplete() {
        return sides.source.isNull().or(sides.target.isNull());
    }

    Optional<ComparisonRun> run() {
        return Optional.ofNullable(run);
    }

    /** Reads both sides anew. */
    void compare() {
        SideChoice source = sides.source.get();
        SideChoice target = sides.target.get();
        if (source == null || target == null) {
            return;
        }
        stop();
        int attempt = attempts;
        sides.resolve(
                source,
                from -> sides.resolve(target, to -> {
                    if (attempt == attempts) {
                        start(new ComparisonRun(
                                Sides.of(from.side(), to.side(), switches.get().pairs(source, target)),
                                to.connection()));
                    }
                }));
    }

    void swap() {
        boolean compared = phase.get() != Phase.IDLE;
        sides.swap();
        if (compared) {
            compare();
        }
    }

    /** Cancels the reading, or forgets its result. */
    void stop() {
        attempts++;
        run().ifPresent(ComparisonRun::close);
        run = null;
        comparison = null;
        phase.set(Phase.IDLE);
        listing.set(null);
        outdated.set(false);
        relisting.set(false);
    }

    private void start(ComparisonRun started) {
        run = started;
        sourceProgress.set("Starting");
        targetProgress.set("Starting");
        phase.set(Phase.LOADING);
        started.start(
                (isSource, words) -> (isSource ? sourceProgress : targetProgress).set(words),
                found -> {
                    comparison = found;
                    Stream.of(found.sides().source(), found.sides().target())
                            .filter(Side.Database.class::isInstance)
                            .forEach(side -> workspace.databaseRead().send(((Side.Database) side).target()));
                    list(found);
                },
                this::fail);
    }

    private void follow(Switches before, Switches now) {
        SideChoice source = sides.source.get();
        SideChoice target = sides.target.get();
        if (run != null
                && source != null
                && target != null
                && !now.pairs(source, target).equals(run.sides().pairs())) {
            compare();
        } else if (comparison != null && !before.hiding().equals(now.hiding())) {
            list(comparison);
        }
    }

    private void list(Comparison found) {
        Hiding hiding = switches.get().hiding();
        relisting.set(true);
        requireNonNull(run)
                .withSession(
                        session -> found.list(hiding),
                        listed -> {
                            if (hiding.equals(switches.get().hiding())) {
                                listing.set(listed);
                                relisting.set(false);
                                phase.set(Phase.READY);
                            }
                        },
                        this::fail);
    }

    void fail(Throwable cause) {
        failure.set(services.errors().explain("Could not compare", cause));
        listing.set(null);
        phase.set(Phase.FAILED);
    }
}
