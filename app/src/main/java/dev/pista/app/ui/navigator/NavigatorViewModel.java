package dev.pista.app.ui.navigator;

import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Delay;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;

/** The project's files with what the plan says about each, and the objects that they declare. */
public final class NavigatorViewModel {
    private static final int MAX_RESULTS = 200;
    /** The plan is drawn first. */
    private static final Duration OUTLINE_DELAY = Duration.ofMillis(100);

    private final Workspace workspace;
    private final Background background;
    private final Delay afterPlan = new Delay(OUTLINE_DELAY, this::updateOutline);
    private final ReadOnlyObjectWrapper<Outline> outline = new ReadOnlyObjectWrapper<>(Outline.EMPTY);
    private final ReadOnlyObjectWrapper<Map<String, Tally>> tallies = new ReadOnlyObjectWrapper<>(Map.of());

    /** How many errors a file or folder has, and how many steps come from it. */
    record Tally(int errors, int steps) {
        Tally plus(Tally other) {
            return new Tally(errors + other.errors, steps + other.steps);
        }
    }

    /** An object or a file that a search found. */
    record Found(String name, String kind, Position position) {}

    public NavigatorViewModel(Workspace workspace, Background background) {
        this.workspace = workspace;
        this.background = background;
        workspace.analysisProperty().addListener((property, old, analysis) -> follow(analysis));
    }

    ReadOnlyObjectProperty<Outline> outlineProperty() {
        return outline.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<Map<String, Tally>> talliesProperty() {
        return tallies.getReadOnlyProperty();
    }

    Optional<String> fileOf(ObjectId id) {
        return Optional.ofNullable(analysis().declarations().position(id)).map(Position::file);
    }

    void goTo(ObjectId id) {
        Position position = analysis().declarations().position(id);
        if (position != null) {
            workspace.showInEditor().send(position);
        }
    }

    /** The objects, columns and files whose names hold the query's letters in order, the closest first. */
    void search(String query, Consumer<List<Found>> done) {
        Analysis analysis = analysis();
        background.run(() -> search(query.strip().toLowerCase(Locale.ROOT), analysis), done);
    }

    private static List<Found> search(String query, Analysis analysis) {
        record Ranked(Found found, int rank) {}
        Stream<Found> objects = analysis.declarations().origins().entrySet().stream()
                .filter(entry -> entry.getKey().kind() != Kind.DEFAULT)
                .map(entry -> new Found(
                        entry.getKey().label(),
                        entry.getKey().kind().label(),
                        entry.getValue().position()));
        Stream<Found> files = analysis.files().stream()
                .map(file -> new Found(file.name(), "file", new Position(file.name(), 1, 1, 0, 0)));
        return Stream.concat(objects, files)
                .map(found -> new Ranked(
                        found, rank(query, found.name().toLowerCase(Locale.ROOT).replace("\"", ""))))
                .filter(ranked -> ranked.rank() >= 0)
                .sorted(Comparator.comparingInt(Ranked::rank)
                        .thenComparingInt(ranked -> ranked.found().name().length())
                        .thenComparing(ranked -> ranked.found().name()))
                .limit(MAX_RESULTS)
                .map(Ranked::found)
                .toList();
    }

    /** Lower is closer; negative is no match. */
    private static int rank(String query, String name) {
        String last = name.substring(name.lastIndexOf('.') + 1);
        if (last.startsWith(query)) {
            return 0;
        }
        if (name.contains(query)) {
            return last.contains(query) ? 1 : 2;
        }
        int at = -1;
        for (int i = 0; i < query.length(); i++) {
            at = name.indexOf(query.charAt(i), at + 1);
            if (at < 0) {
                return -1;
            }
        }
        return 3;
    }

    private Analysis analysis() {
        return workspace.analysisProperty().get();
    }

    private void follow(Analysis analysis) {
        Map<String, Tally> counted = new HashMap<>();
        count(counted, analysis.errors().stream().map(Diagnostic::position), new Tally(1, 0));
        if (analysis.plan() != null) {
            count(counted, analysis.plan().steps().stream().map(Step::position), new Tally(0, 1));
        }
        tallies.set(counted);
        afterPlan.start();
    }

    private void updateOutline() {
        Analysis analysis = analysis();
        // With a half-typed statement, its object would come and go.
        if (analysis.errors().isEmpty() || outline.get().equals(Outline.EMPTY)) {
            background.run(() -> Outline.of(analysis.declarations()), made -> {
                if (analysis().files().size() == analysis.files().size()) {
                    outline.set(made);
                }
            });
        }
    }

    private static void count(Map<String, Tally> tallies, Stream<@Nullable Position> positions, Tally each) {
        positions.filter(Objects::nonNull).forEach(position -> {
            String file = position.file();
            for (int end = file.length(); end > 0; end = file.lastIndexOf('/', end - 1)) {
                tallies.merge(file.substring(0, end), each, Tally::plus);
            }
        });
    }
}
