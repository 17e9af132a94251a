package dev.pista.app.ui.diagram;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Signal;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.diagram.Diagram;
import dev.pista.engine.workflow.diagram.DiagramFormat;
import dev.pista.engine.workflow.diagram.DiagramLayout;
import dev.pista.engine.workflow.diagram.TableBox;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** One diagram and the part of it that is shown. It is made and laid out in the background, and only while it is in sight. */
public final class DiagramViewModel {
    public final BooleanProperty inSight = new SimpleBooleanProperty();
    public final BooleanProperty onlyChanges = new SimpleBooleanProperty();

    /** Null until the user chooses; a small diagram then has all its columns. */
    final ObjectProperty<@Nullable Boolean> allColumns = new SimpleObjectProperty<>();

    final ObjectProperty<@Nullable Name> focus = new SimpleObjectProperty<>();
    final ObjectProperty<@Nullable Name> selected = new SimpleObjectProperty<>();
    final StringProperty search = new SimpleStringProperty("");
    /** Null while there is nothing to show. It stays while the next one is being made. */
    final ObjectProperty<@Nullable Drawn> drawn = new SimpleObjectProperty<>();
    /** Why there is no diagram; empty if there is one, or one is being made. */
    final StringProperty obstacle = new SimpleStringProperty("");
    /** Asks the view to bring a table into sight. */
    final Signal<Name> reveal = new Signal<>();

    private final Services services;
    private final Consumer<String> announce;
    private @Nullable Callable<Subject> source;
    private @Nullable Subject subject;
    private boolean outdated;
    private boolean working;
    private @Nullable Name wanted;

    /**
     * A whole diagram, and where its names lead.
     *
     * @param open shows the declaration of a table, at the given part of it
     */
    public record Subject(Diagram diagram, BiConsumer<Name, ObjectId> open) {}

    /** Two with the same choices differ only as the schema does, so the view need not move from one to the other. */
    record Drawn(Subject subject, DiagramLayout layout, Choices choices) {}

    record Choices(String title, @Nullable Name focus, boolean onlyChanges, boolean allColumns) {}

    public DiagramViewModel(Services services, Consumer<String> announce) {
        this.services = services;
        this.announce = announce;
        Stream.<ObservableValue<?>>of(onlyChanges, allColumns, focus)
                .forEach(choice -> choice.addListener((property, before, now) -> redraw()));
        inSight.addListener((property, before, now) -> work());
    }

    /** Shows what the work gives, which runs on another thread. */
    public void show(Callable<Subject> work) {
        source = work;
        subject = null;
        obstacle.set("");
        redraw();
    }

    /** Shows the reason instead of a diagram. Without one, it shows that a diagram is on its way. */
    public void clear(String reason) {
        source = null;
        subject = null;
        obstacle.set(reason);
        drawn.set(null);
    }

    public BooleanBinding isEmpty() {
        return drawn.isNull();
    }

    /** Selects a table and brings it into sight, if the part that is shown has it. */
    public void pointAt(Name table) {
        Drawn now = drawn.get();
        if (now != null && now.layout.box(table).isPresent()) {
            selected.set(table);
            reveal.send(table);
        }
    }

    /** The same, after changing the part that is shown if that lacks the table. */
    void goTo(Name table) {
        Drawn now = drawn.get();
        if (now != null
                && now.layout.box(table).isEmpty()
                && now.subject.diagram.table(table).isPresent()) {
            selected.set(table);
            focus.set(table);
        } else {
            pointAt(table);
        }
    }

    /** Shows only the selected table and its neighbours, or all tables again. */
    void toggleFocus() {
        Name table = selected.get();
        wanted = Objects.equals(table, focus.get()) ? table : null;
        focus.set(Objects.equals(table, focus.get()) ? null : table);
    }

    void open(Name table, ObjectId part) {
        requireNonNull(drawn.get()).subject.open.accept(table, part);
    }

    void openSelected() {
        Optional.ofNullable(selected.get()).ifPresent(table -> open(table, ObjectId.of(Kind.TABLE, table)));
    }

    /** The tables that the search finds in the whole diagram; all of them if there is no search. */
    List<TableBox> found() {
        Drawn now = drawn.get();
        return now == null
                ? List.of()
                : search.get().isBlank() ? now.subject.diagram.tables() : now.subject.diagram.search(search.get());
    }

    /** Goes to the found table after the selected one. */
    void nextFound() {
        List<Name> names = found().stream().map(TableBox::name).toList();
        Name from = selected.get();
        if (!names.isEmpty()) {
            goTo(names.get(from == null ? 0 : (names.indexOf(from) + 1) % names.size()));
        }
    }

    /** Saves the part that is shown, in the format that the file's name asks for. */
    public void save(DiagramFormat suggested) {
        Diagram diagram = requireNonNull(drawn.get()).layout.diagram();
        services.dialogs()
                .chooseSaveFile("Export the diagram", "diagram." + suggested.extension())
                .ifPresent(file -> services.background()
                        .runInOrder(
                                () -> {
                                    DiagramFormat format =
                                            DiagramFormat.ofFile(file).orElse(suggested);
                                    byte[] picture = format.write(diagram);
                                    AtomicFiles.write(file, picture);
                                    return format.warning(picture);
                                },
                                warning -> announce.accept("Saved " + file
                                        + warning.map(text -> ". " + text).orElse("")),
                                failure -> services.errors().report("Could not save " + file.getFileName(), failure)));
    }

    private void redraw() {
        outdated = true;
        work();
    }

    /** One at a time, so that typing does not queue a layout for each letter. */
    private void work() {
        Callable<Subject> asked = source;
        if (working || !outdated || !inSight.get() || asked == null) {
            return;
        }
        working = true;
        outdated = false;
        Subject known = subject;
        Name middle = focus.get();
        boolean changes = onlyChanges.get();
        Boolean columns = allColumns.get();
        services.background()
                .run(
                        () -> layOut(known == null ? asked.call() : known, middle, changes, columns),
                        done -> {
                            working = false;
                            if (asked.equals(source)) {
                                subject = done.subject;
                                if (!outdated) {
                                    take(done);
                                }
                            }
                            work();
                        },
                        failure -> {
                            working = false;
                            if (asked.equals(source)) {
                                clear(
                                        failure instanceof PistaException
                                                ? String.valueOf(failure.getMessage())
                                                : "Could not draw the diagram.");
                            }
                            if (!(failure instanceof PistaException)) {
                                services.errors().report("Could not draw the diagram", failure);
                            }
                            work();
                        });
    }

    private static Drawn layOut(
            Subject subject, @Nullable Name focus, boolean onlyChanges, @Nullable Boolean allColumns) {
        Diagram whole = subject.diagram;
        Name middle = focus == null || whole.table(focus).isEmpty() ? null : focus;
        Set<Name> focused = middle == null ? Set.of() : Set.of(middle);
        boolean changes = onlyChanges && middle == null;
        boolean columns = allColumns != null
                ? allColumns
                : whole.part(focused, changes, true).isSmall();
        return new Drawn(
                subject,
                DiagramLayout.of(whole.part(focused, changes, columns)),
                new Choices(whole.title(), middle, changes, columns));
    }

    private void take(Drawn done) {
        Name table = selected.get();
        if (table != null && done.layout.box(table).isEmpty()) {
            selected.set(null);
        }
        drawn.set(done);
        focus.set(done.choices.focus);
        Optional.ofNullable(wanted).ifPresent(this::pointAt);
        wanted = null;
    }
}
