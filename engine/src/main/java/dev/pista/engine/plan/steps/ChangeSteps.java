package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Hands each change to the class that knows its kind. */
final class ChangeSteps {
    private final PlanDraft draft;
    private final RenameSteps renames;
    private final TableSteps tables;
    private final ColumnSteps columns;
    private final IndexCopies copies;
    private final IndexSteps indexes;
    private final ConstraintSteps constraints;
    private final OnlineAttach online;
    private final TypeSteps types;
    private final SequenceSteps sequences;
    private final CodeSteps code;
    private final DatabaseSteps database;

    ChangeSteps(PlanDraft draft) {
        this.draft = draft;
        renames = new RenameSteps(draft);
        copies = new IndexCopies(draft);
        sequences = new SequenceSteps(draft);
        columns = new ColumnSteps(draft, sequences);
        indexes = new IndexSteps(draft, copies);
        constraints = new ConstraintSteps(draft, copies, indexes, renames);
        online = new OnlineAttach(draft, copies, indexes, constraints);
        tables = new TableSteps(draft, columns, sequences, copies, online);
        types = new TypeSteps(draft);
        code = new CodeSteps(draft, renames);
        database = new DatabaseSteps(draft);
    }

    void write() {
        renames.write();
        List<RepartitionSteps> repartitions = draft.repartitions.all().stream()
                .map(repartition -> new RepartitionSteps(draft, tables, sequences, online, repartition))
                .toList();
        repartitions.forEach(steps -> draft.serve(steps.table(), steps::write));
        draft.changes.all().stream()
                .sorted(Comparator.comparingInt(this::turn))
                .filter(change -> !draft.isClaimed(change.id()))
                .forEach(this::write);
        constraints.restOnNewIndexes();
        new ForeignKeyTrials(draft, constraints).write();
        offerRewrites();
        new NotNullSteps(draft).dropLeftoverChecks();
        new IndexSettingSteps(draft, copies).write();
        Annotated annotated = new Annotated(draft);
        new CommentSteps(draft, annotated).write();
        new PrivilegeSteps(draft, annotated).write();
        repartitions.forEach(RepartitionSteps::putRowsFirst);
        new Protections(draft).keep();
        new StoredRows(draft).settle();
        new StoredResults(draft.inputs, draft.changes).tie(draft);
        new RoutineOrder(draft).settle();
        new RecompileSteps(draft).write();
    }

    /** The lock analysis keeps the offer only on the steps that turn out to block. */
    private void offerRewrites() {
        for (PendingStep step : draft.steps()) {
            ObjectId subject = step.action.subject();
            if (OnlineRewrites.mayRewrite(step.action) && step.onlineEdit == null) {
                // A partition's column has no line of its own in the files.
                draft.offer(
                        step,
                        draft.declared.position(subject) == null
                                ? ObjectId.of(Kind.TABLE, draft.holder(subject))
                                : subject,
                        "online");
            }
        }
    }

    /** What can take over other changes goes first: a table its constraints, an index its copies or the leftover of a build. */
    private int turn(Difference change) {
        return switch (change.id().kind()) {
            case TABLE -> 0;
            case TYPE -> PlanDraft.isTemporary(change.id().name()) ? 4 : 0;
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
            draft.serve(change.id(), () -> writer.accept(change));
        }
    }
}
