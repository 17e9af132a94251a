package dev.pista.app.ui.workspace;

import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.project.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;

/** One file of the project with its unsaved edits, whether or not it has a tab. For the FX thread. */
public final class Document {
    /** What happened to the file while it had unsaved edits. */
    public enum Conflict {
        NONE,
        CHANGED_ON_DISK,
        DELETED_ON_DISK
    }

    /** The text between two offsets gave way to another. */
    public record Change(int start, int end, String text) {}

    private final Path path;
    private final String name;
    private final StringBuilder buffer;
    private final ReadOnlyBooleanWrapper dirty = new ReadOnlyBooleanWrapper();
    private final ReadOnlyObjectWrapper<Conflict> conflict = new ReadOnlyObjectWrapper<>(Conflict.NONE);
    private final List<Consumer<Change>> listeners = new CopyOnWriteArrayList<>();
    private DiskText disk;
    private @Nullable String text;

    Document(Path path, String name, DiskText disk) {
        this.path = path;
        this.name = name;
        this.disk = disk;
        this.text = disk.text();
        this.buffer = new StringBuilder(disk.text());
    }

    public Path path() {
        return path;
    }

    /** Its path within the project, which is also what positions call it. */
    public String name() {
        return name;
    }

    /** Whether it is SQL, rather than the project's settings. */
    public boolean isSchema() {
        return !name.equals(Project.FILE_NAME);
    }

    /** The text with its edits. Every line ends in a line feed. */
    public String text() {
        if (text == null) {
            text = buffer.toString();
        }
        return text;
    }

    /** The text as it is to be read, with the carriage returns that are data. Offsets are those of {@link #text()}. */
    public String source() {
        return DiskText.asSource(text());
    }

    /** A part of the text, at a cost that does not grow with the rest. */
    public String text(int start, int end) {
        return buffer.substring(start, end);
    }

    /** The place where a line starts. Lines count from 1. */
    public Position startOfLine(int line) {
        int offset = 0;
        for (int i = 1; i < line; i++) {
            offset = buffer.indexOf("\n", offset) + 1;
        }
        return new Position(name, line, 1, offset, 0);
    }

    public int length() {
        return buffer.length();
    }

    public ReadOnlyBooleanProperty dirtyProperty() {
        return dirty.getReadOnlyProperty();
    }

    public boolean isDirty() {
        return dirty.get();
    }

    public ReadOnlyObjectProperty<Conflict> conflictProperty() {
        return conflict.getReadOnlyProperty();
    }

    public void addListener(Consumer<Change> listener) {
        listeners.add(listener);
    }

    public void removeListener(Consumer<Change> listener) {
        listeners.remove(listener);
    }

    /** Edits the text. If the document has a tab, the edit can be undone there. */
    public void replace(int start, int end, String replacement) {
        Change change = new Change(start, end, DiskText.withLineFeeds(replacement));
        buffer.replace(start, end, change.text());
        text = null;
        updateDirty();
        listeners.forEach(listener -> listener.accept(change));
    }

    /** Replaces only the part that differs, so that a caret outside it stays where it is. */
    public void setText(String other) {
        String before = text();
        String after = DiskText.forEditor(other);
        if (before.equals(after)) {
            return;
        }
        int shorter = Math.min(before.length(), after.length());
        int start = 0;
        while (start < shorter && before.charAt(start) == after.charAt(start)) {
            start++;
        }
        int tail = 0;
        while (tail < shorter - start
                && before.charAt(before.length() - 1 - tail) == after.charAt(after.length() - 1 - tail)) {
            tail++;
        }
        replace(start, before.length() - tail, after.substring(start, after.length() - tail));
    }

    /** Drops the edits for what the file holds. */
    public void revert() {
        conflict.set(Conflict.NONE);
        setText(disk.text());
        updateDirty();
    }

    /** Settles a conflict in favour of the edits: the next save writes over the file. */
    public void keepEdits() {
        conflict.set(Conflict.NONE);
    }

    DiskText disk() {
        return disk;
    }

    void saved(DiskText written) {
        disk = written;
        conflict.set(Conflict.NONE);
        updateDirty();
    }

    /** Follows the file, unless that would lose edits. */
    void foundOnDisk(DiskText found) {
        boolean edited = isDirty() && !found.text().contentEquals(buffer);
        boolean changed = !found.text().equals(disk.text());
        disk = found;
        if (!edited) {
            revert();
        } else if (changed || conflict.get() == Conflict.DELETED_ON_DISK) {
            setConflict(Conflict.CHANGED_ON_DISK);
        }
    }

    void setConflict(Conflict found) {
        conflict.set(found);
        updateDirty();
    }

    private void updateDirty() {
        dirty.set(conflict.get() == Conflict.DELETED_ON_DISK || !disk.text().contentEquals(buffer));
    }
}
