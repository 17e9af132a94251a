package dev.pista.engine.workflow.revert;

import dev.pista.engine.apply.StepResult;
import dev.pista.engine.apply.history.Baseline;
import dev.pista.engine.apply.history.Definitions;
import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of a run: its statements, how far they got, and its objects on both sides of it. */
final class RecordedRun {
    record Statement(String sql, StepResult.Status status) {
        /** A concurrent index build commits as it goes, so even one that failed leaves something. */
        boolean mayHaveRun() {
            return status == StepResult.Status.COMMITTED
                    || status == StepResult.Status.UNKNOWN
                    || (status == StepResult.Status.ROLLED_BACK && sql.contains(" CONCURRENTLY "));
        }
    }

    /** Statements with these words change columns and indexes that they do not name. */
    private static final Set<String> REACH_FURTHER = Set.of("attach", "detach", "inherit", "primary", "of");

    private final Baseline baseline;
    private final @Nullable Definitions after;
    private final List<Statement> statements;
    private final Schema before;
    private final List<RenameMade> renames;
    /** Those of the statements that may have run. */
    private final Set<String> words = new HashSet<>();
    /** The same by what the statements were about, or by the tables that inherit from that. */
    private final Map<ObjectId, Set<String>> wordsAbout = new HashMap<>();

    /** The definitions after the run are null if they were not recorded. */
    RecordedRun(Baseline baseline, @Nullable Definitions after, List<Statement> statements) {
        this.baseline = baseline;
        this.after = after;
        this.statements = statements;
        before = baseline.definitions().schema();
        renames = RenameMade.in(
                        baseline.subjects(), step -> statements.get(step).sql())
                .stream()
                .filter(rename -> statements.get(rename.step()).mayHaveRun())
                .toList();
        statements.stream().filter(Statement::mayHaveRun).forEach(each -> words.addAll(Tokens.words(each.sql())));
        subjects().forEach(this::noteWords);
    }

    List<String> schemas() {
        return baseline.schemas();
    }

    Schema before() {
        return before;
    }

    boolean hasAfter() {
        return after != null;
    }

    /** The run's objects as it left them. Where that is not on record, they are taken to be as they are now. */
    Schema after(Schema now) {
        Schema present = new Footprint(baseline.roots()).partOf(now);
        if (after == null) {
            return present;
        }
        Schema recorded = after.schema();
        Stream<SchemaObject> withheld =
                present.objects().stream().filter(object -> after.withheld().contains(object.id()));
        Map<ObjectId, String> comments = new HashMap<>(Footprint.only(present.comments(), after.withheld()::contains));
        comments.putAll(recorded.comments());
        return new Schema(
                Stream.concat(withheld, recorded.objects().stream()).toList(),
                comments,
                recorded.owners(),
                recorded.grants());
    }

    /** Those that may have been made, in their order. */
    List<RenameMade> renames() {
        return renames;
    }

    /** Under their names from before the run. */
    Stream<ObjectId> renamedObjects() {
        return renames.stream().map(rename -> Footprint.undo(rename.to(), rename.step(), renames));
    }

    /** Whether a step that may have run converted the values of this column in a way that loses something. */
    boolean convertedLossily(ObjectId column) {
        return subjects()
                .anyMatch(subject -> subject.converted().stream()
                        .anyMatch(id ->
                                Footprint.undo(id, subject.step(), renames).equals(column)));
    }

    boolean hasWorkedOn(UnfinishedRewrite rewrite) {
        return statements.stream()
                .anyMatch(each -> each.mayHaveRun() && each.sql().contains(rewrite.schema()));
    }

    /** Whether the run left something that had to be set aside under this name, when its renames were undone. */
    boolean mayHaveCreated(String setAside) {
        if (after == null) {
            return true;
        }
        Schema left = after.schema();
        Stream<ObjectId> ids = left.objects().stream()
                .flatMap(object -> Stream.concat(Stream.of(object.id()), left.columnIds(object.id())));
        Stream<ObjectId> sequences = baseline.roots().stream()
                .filter(id -> id.kind() == Kind.SEQUENCE && left.backer(id).isPresent());
        return Stream.of(ids, sequences, after.withheld().stream())
                .flatMap(some -> some)
                .anyMatch(id -> id.name().equals(setAside));
    }

    /**
     * Whether the run explains that something is not as before. Others may have worked on its tables in the meantime, and
     * if its end is not on record, that meantime lasts until now.
     */
    boolean accountsFor(ObjectId id, Schema left) {
        ObjectId root = Footprint.root(id, before.backer(id).isPresent() ? before : left);
        List<ObjectId> withheld = baseline.definitions().withheld();
        if (withheld.contains(id) || (id.kind() == Kind.COLUMN && withheld.contains(root))) {
            return false;
        }
        if (before.backer(id).isEmpty()) {
            return isNamed(id) || comesUnnamed(id, root, left);
        }
        if (Footprint.isTemporary(id.name()) && !left.has(id)) {
            return false; // What an earlier run had left behind is not worth having again.
        }
        if (after != null || before.get(id) instanceof Publication) {
            return true;
        }
        Set<String> said = wordsAbout.getOrDefault(root, Set.of());
        return wordsAbout.containsKey(id)
                || said.contains(id.name())
                || (before.get(id) instanceof Sequence sequence
                        && sequence.owner() != null
                        && said.contains(sequence.owner().name()))
                || (!said.isEmpty()
                        && !(before.has(id)
                                ? left.has(id)
                                : id.kind() != Kind.COLUMN && left.backer(id).isPresent()))
                || REACH_FURTHER.stream().anyMatch(said::contains);
    }

    List<Diagnostic> warnings() {
        List<String> warnings = new ArrayList<>();
        Set<Integer> ddl = new HashSet<>();
        baseline.subjects().forEach(subject -> ddl.add(subject.step()));
        IntStream.range(0, statements.size())
                .filter(step -> !ddl.contains(step) && statements.get(step).mayHaveRun())
                .forEach(step -> warnings.add(
                        "step " + (step + 1) + " of the run was an execute statement, which a revert does not undo"));
        subjects()
                .map(this::idBefore)
                .distinct()
                .filter(baseline.definitions().withheld()::contains)
                .forEach(id -> warnings.add(
                        id + " is not reverted: its old definition holds a password, so History did not keep it"));
        if (after == null) {
            warnings.add("the end of this run is not on record, so later changes to its objects cannot be told from its"
                    + " own. They are reverted too, and are not marked.");
        }
        return warnings.stream().map(text -> Diagnostic.warning(text, null)).toList();
    }

    private boolean isNamed(ObjectId id) {
        return id.kind() == Kind.DEFAULT_PRIVILEGES
                || id.kind() == Kind.CAST
                || id.kind() == Kind.OPERATOR
                || words.contains(id.name())
                || Footprint.isTemporary(id.name());
    }

    private boolean comesUnnamed(ObjectId id, ObjectId root, Schema left) {
        SchemaObject object = left.get(id);
        if (object instanceof Sequence sequence && sequence.owner() != null) {
            return !before.has(sequence.owner()) && accountsFor(sequence.owner(), left);
        }
        boolean inNewTable = !root.equals(id) && !before.has(before.relationId(root.qualifiedName())) && isNamed(root);
        return inNewTable
                || (object != null
                        && Indexes.parent(object) != null
                        && (after != null
                                || REACH_FURTHER.stream().anyMatch(wordsAbout.getOrDefault(root, Set.of())::contains)));
    }

    private void noteWords(Baseline.Subject subject) {
        Set<String> said = Tokens.words(statements.get(subject.step()).sql());
        ObjectId id = idBefore(subject);
        ObjectId root = Footprint.root(id, before);
        Stream<Name> typed = before.all(Table.class).stream()
                .filter(table -> root.qualifiedName().equals(table.ofType()))
                .map(Table::name);
        Stream<ObjectId> tables = Stream.concat(
                        Stream.of(root.qualifiedName()), id.kind() == Kind.TYPE ? typed : Stream.empty())
                .flatMap(name -> Stream.concat(
                        Stream.of(name), before.descendants(name).stream().map(Table::name)))
                .map(Footprint::relation);
        Stream.concat(Stream.of(id, root), root.kind() == Kind.TABLE ? tables : Stream.empty())
                .forEach(about -> wordsAbout
                        .computeIfAbsent(about, key -> new HashSet<>())
                        .addAll(said));
    }

    private Stream<Baseline.Subject> subjects() {
        return baseline.subjects().stream()
                .filter(subject -> statements.get(subject.step()).mayHaveRun());
    }

    private ObjectId idBefore(Baseline.Subject subject) {
        return Footprint.undo(subject.id(), subject.step(), renames);
    }
}
