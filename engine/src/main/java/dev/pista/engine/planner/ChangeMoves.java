package dev.pista.engine.planner;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.model.Index;
import java.util.Comparator;
import java.util.function.Consumer;

/** Hands each change to the class that knows its kind. */
final class ChangeMoves {
    private final Draft draft;
    private final RenameMoves renames;
    private final TableMoves tables;
    private final ColumnMoves columns;
    private final IndexCopies copies;
    private final IndexMoves indexes;
    private final ConstraintMoves constraints;
    private final TypeMoves types;
    private final SequenceMoves sequences;
    private final CodeMoves code;
    private final DatabaseMoves database;

    ChangeMoves(Draft draft) {
        this.draft = draft;
        renames = new RenameMoves(draft);
        copies = new IndexCopies(draft);
        sequences = new SequenceMoves(draft);
        columns = new ColumnMoves(draft, sequences);
        indexes = new IndexMoves(draft, copies);
        constraints = new ConstraintMoves(draft, copies, indexes, renames);
        tables = new TableMoves(draft, columns, sequences, copies);
        types = new TypeMoves(draft);
        code = new CodeMoves(draft, renames);
        database = new DatabaseMoves(draft);
    }

    void write() {
        renames.write();
        draft.changes.all().stream()
                .sorted(Comparator.comparingInt(this::turn))
                .filter(change -> !draft.isClaimed(change.id()))
                .forEach(this::write);
        new NotNullMoves(draft).dropLeftoverChecks();
        new IndexSettingMoves(draft, copies).write();
        Annotated annotated = new Annotated(draft);
        new CommentMoves(draft, annotated).write();
        new PrivilegeMoves(draft, annotated).write();
        new Protections(draft).keep();
        new StoredRows(draft).settle();
        new StoredResults(draft.situation, draft.changes).tie(draft);
        new RoutineOrder(draft).settle();
        new RecompileMoves(draft).write();
    }

    /** What can take over other changes goes first: a table its constraints, an index its copies or the leftover of a build. */
    private int turn(Difference change) {
        return switch (change.id().kind()) {
            case TABLE, TYPE -> 0;
            case COLUMN -> 1;
            default ->
                change.after() == null
                        ? 4
                        : change.change() == Difference.Change.RECREATE
                                        && change.after() instanceof Index index
                                        && !draft.future.children(index.table()).isEmpty()
                                ? 2
                                : 3;
        };
    }

    private void write(Difference change) {
        Consumer<Difference> writer = switch (change.id().kind()) {
            case TABLE -> tables::write;
            case COLUMN -> columns::write;
            case INDEX -> indexes::write;
            case CONSTRAINT -> constraints::write;
            case TYPE -> types::write;
            case DOMAIN_CONSTRAINT -> types::writeConstraint;
            case SEQUENCE -> sequences::write;
            case VIEW, DEFAULT, TRIGGER, RULE, POLICY, STATISTICS -> code::write;
            case ROUTINE,
                    COLLATION,
                    TEXT_SEARCH_PARSER,
                    TEXT_SEARCH_TEMPLATE,
                    TEXT_SEARCH_DICTIONARY,
                    TEXT_SEARCH_CONFIGURATION,
                    OPERATOR,
                    OPERATOR_FAMILY,
                    OPERATOR_CLASS,
                    CAST,
                    FOREIGN_DATA_WRAPPER,
                    SERVER,
                    EVENT_TRIGGER -> code::write;
            case SCHEMA, EXTENSION, PUBLICATION, DEFAULT_PRIVILEGES -> database::write;
        };
        if (!draft.isClaimed(change.id())) {
            writer.accept(change);
        }
    }
}
