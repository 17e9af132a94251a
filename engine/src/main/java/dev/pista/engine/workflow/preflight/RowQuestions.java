package dev.pista.engine.workflow.preflight;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.ddl.BoundCondition;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks a plan, and says for each step which rows would make it fail. */
final class RowQuestions {
    private final Schema database;
    private final Schema future;
    private final FutureTypes types;
    private final Map<Name, FutureRows> tables = new HashMap<>();
    private final Map<Name, FutureRows> byStoredName = new HashMap<>();
    private final List<RowQuestion> questions = new ArrayList<>();
    private final Map<Name, ObjectAction.CreateTable> newTables = new HashMap<>();
    /** The new tables that have taken over the rows of an old one. */
    private final Set<Name> filled = new HashSet<>();

    private int step;
    private List<String> searchPath = List.of();

    RowQuestions(Schema database, Schema future) {
        this.database = database;
        this.future = future;
        types = new FutureTypes(database);
        database.all(Table.class).forEach(table -> tables.put(table.name(), new FutureRows(table, keyOf(table))));
        byStoredName.putAll(tables);
    }

    /** The primary key, or else the first unique key without nulls. */
    private List<String> keyOf(Table table) {

        Table parent = table.partition() == null
                ? null
                : database.table(table.partition().parent());
        return database.keys(table.name())
                .map(Constraint.Key::columns)
                .filter(columns -> columns.stream()
                        .allMatch(column ->
                                table.column(column).filter(Column::notNull).isPresent()))
                .findFirst()
                .orElseGet(() -> parent == null ? List.of() : keyOf(parent));
    }

    List<RowQuestion> of(List<NumberedAction> actions, Plan plan) {
        for (NumberedAction numbered : actions) {
            step = numbered.step();
            searchPath = numbered.searchPath();
            if (numbered.action() instanceof ObjectAction.MoveRows move) {
                moveRows(move);
            } else if (goesThroughRows(numbered.action(), plan.steps().get(step))) {
                askBefore(numbered.action());
                follow(numbered.action());
                askAfter(numbered.action());
            } else {
                follow(numbered.action());
            }
        }
        return questions;
    }

    /** A step that goes through no rows cannot fail on any. Labels leave out the tables that the plan makes. */
    private boolean goesThroughRows(Action action, Step labelled) {
        return labelled.impact().heaviestWork() != Work.NONE
                || (action instanceof ConstraintClause clause && filled.contains(clause.table()))
                || (action instanceof IndexAction.CreateIndex create
                        && filled.contains(create.index().table()));
    }

    /** The rows must suit the new table's columns, its constraints and one of its partitions. */
    private void moveRows(ObjectAction.MoveRows move) {
        move(move.from(), move.to());
        FutureRows rows = tables.get(move.to());
        ObjectAction.CreateTable created = newTables.remove(move.to());
        if (rows == null || created == null) {
            return;
        }
        filled.add(move.to());
        move.converted().forEach(this::askBefore);
        move.added().stream()
                .filter(add -> !(add.column().value() instanceof ColumnValue.Generated))
                .forEach(this::follow);
        move.converted().forEach(this::follow);
        move.added().stream()
                .filter(add -> add.column().value() instanceof ColumnValue.Generated)
                .forEach(this::follow);

        Table old = database.table(rows.stored());
        move.added().forEach(this::askAfter);
        for (Column column : created.table().columns()) {
            boolean known = move.kept().contains(column.name())
                    && old != null
                    && old.column(column.name()).filter(Column::notNull).isPresent();
            if (column.notNull()
                    && !known
                    && move.added().stream()
                            .noneMatch(add -> add.column().name().equals(column.name()))) {
                askNulls(rows, column.name());
            }
        }
        for (Constraint constraint : created.constraints()) {
            if (constraint.body() instanceof Constraint.Key key && !key.withoutOverlaps()) {
                askDuplicates(rows, key.index(), constraint.name());
            } else {
                askConstraint(rows, new ConstraintClause.AddConstraint(constraint, false));
            }
        }
        Optional<String> placed = BoundCondition.anyPartition(created.table(), future);
        if (!placed.equals(Optional.of("true"))) {
            askWhere(
                    rows,
                    "rows that fit no partition",
                    placed.map(condition -> "NOT " + adapted(new Expression(condition))));
        }
    }

    private void follow(Action action) {
        types.follow(action);
        ObjectId id = action.subject();
        if (action instanceof ObjectAction.Rename rename && id.kind() == Kind.COLUMN) {
            rows(id.parentName())
                    .ifPresent(rows -> rows.renameColumn(rename.from().name(), id.name()));
        } else if (action instanceof ObjectAction.Rename rename && id.kind() == Kind.TABLE) {
            move(rename.from().qualifiedName(), id.qualifiedName());
        } else if (action instanceof ObjectAction.Rename rename && id.kind() == Kind.SCHEMA) {
            List.copyOf(tables.keySet()).stream()
                    .filter(table -> table.schema().equals(rename.from().name()))
                    .forEach(table -> move(table, new Name(id.name(), table.name())));
        } else if (action instanceof ObjectAction.CreateTable create) {
            newTables.put(id.qualifiedName(), create);
        } else if (action instanceof ObjectAction.Drop && id.kind() == Kind.TABLE) {
            tables.remove(id.qualifiedName());
        } else if (action instanceof ColumnClause.AddColumn add) {
            rows(add.table())
                    .ifPresent(rows -> rows.set(
                            id.name(), cast(firstValue(add), add.column().type())));
        } else if (action instanceof ColumnClause.ChangeType change) {
            rows(change.table())
                    .ifPresent(rows -> rows.set(
                            id.name(), cast(converted(change), change.column().type())));
        } else if (action instanceof ColumnClause.SetExpression set) {
            rows(set.table())
                    .ifPresent(rows -> rows.set(
                            id.name(),
                            cast(
                                    adapted(set.generated().expression()).sql(),
                                    set.column().type())));
        }
    }

    private void askBefore(Action action) {
        if (action instanceof ColumnClause.ChangeType change) {
            rows(change.table())
                    .ifPresent(rows -> askFit(
                            rows,
                            change.column(),
                            converted(change),
                            change.column().type()));
            if (change.changesValue() != null) {
                rows(change.table()).ifPresent(rows -> askRounded(rows, change));
            }
        }
    }

    private void askRounded(FutureRows rows, ColumnClause.ChangeType change) {
        String column = quote(change.column().name());
        String condition = "(SELECT " + change.changesValue() + " FROM (SELECT " + column + ") AS "
                + ColumnClause.ChangeType.ROW + ")";
        ask(
                rows,
                "values of " + column + " that " + change.column().type() + " would change",
                RowQueries.where(rows, true, condition, rows.sources(column)));
    }

    private void askAfter(Action action) {
        if (action instanceof ColumnClause.SetNotNull
                || action instanceof ColumnClause.AddNamedNotNull
                || action instanceof ColumnClause.ValidateNotNull
                || (action instanceof ColumnClause.AddColumn add && add.column().notNull() && !isNumbered(add))) {
            rows(((ColumnClause) action).table())
                    .ifPresent(rows -> askNulls(rows, action.subject().name()));
        } else if (action instanceof ConstraintClause clause) {
            rows(clause.table()).ifPresent(rows -> askConstraint(rows, clause));
        } else if (action instanceof IndexAction.CreateIndex create
                && create.index().unique()) {
            rows(create.index().table())
                    .ifPresent(rows -> askDuplicates(
                            rows, create.index().shape(), action.subject().name()));
        } else if (action instanceof ObjectAction.Create create
                && create.object() instanceof DomainConstraint constraint) {
            askDomain(constraint.domain(), constraint);
        } else if (action instanceof TypeAction.ValidateDomainConstraint validate) {
            askDomain(validate.type(), validate.constraint());
        } else if (action instanceof TypeAction.SetDomainNotNull set) {
            askDomain(set.type(), null);
        } else if (action instanceof TableSetting.AttachPartition attach) {
            askBound(attach.partition(), attach.place());
        } else if (action instanceof ObjectAction.CreateTable create
                && create.table().partition() != null) {
            askBound(create.table().name(), create.table().partition());
        }
    }

    /** The partition must hold no row outside its bound, and the default partition none within. */
    private void askBound(Name partition, Table.Partition place) {
        Table parent = future.table(place.parent());
        Optional<String> within = Optional.ofNullable(parent == null ? null : parent.partitionKey())
                .flatMap(key -> BoundCondition.of(key, place.bound()))
                .map(condition -> adapted(new Expression(condition)).sql());
        rows(partition)
                .ifPresent(rows -> askWhere(rows, "rows outside its partition bound", within.map("NOT "::concat)));
        future.children(place.parent()).stream()
                .filter(sibling -> sibling.partition() != null
                        && sibling.partition().isDefault()
                        && !sibling.name().equals(partition))
                .flatMap(sibling -> rows(sibling.name()).stream())
                .forEach(rows -> askWhere(rows, "rows that belong in " + partition, within));
    }

    private void askWhere(FutureRows rows, String problem, Optional<String> condition) {
        condition.ifPresentOrElse(
                sql -> ask(rows, problem, RowQueries.where(rows, true, sql)),
                () -> questions.add(new RowQuestion.Unasked(subject(rows, problem))));
    }

    private void askConstraint(FutureRows rows, ConstraintClause clause) {
        Constraint constraint = clause.constraint();
        boolean adds = clause instanceof ConstraintClause.AddConstraint && constraint.valid() && constraint.enforced();
        boolean usesIndex = clause instanceof ConstraintClause.AddKeyUsingIndex;
        if (!adds && !usesIndex && !(clause instanceof ConstraintClause.ValidateConstraint)) {
            return;
        }
        String name = quote(constraint.name());
        if (constraint.body() instanceof Constraint.Check check) {
            ask(
                    rows,
                    "rows that break the check " + name,
                    RowQueries.where(rows, !check.noInherit(), "NOT (" + adapted(check.expression()) + ")"));
        } else if (constraint.body() instanceof Constraint.ForeignKey key
                && !key.period()
                && !key.targetColumns().isEmpty()) {
            ask(
                    rows,
                    "rows without a partner in " + key.target() + " for " + name,
                    RowQueries.orphans(rows, key, target(key)));
        } else if (constraint.body() instanceof Constraint.Key key && !key.withoutOverlaps()) {
            if (usesIndex && key.primary()) {
                key.columns().forEach(column -> askNulls(rows, column));
            } else if (adds) {
                key.columns().stream().filter(column -> key.primary()).forEach(column -> askNulls(rows, column));
                askDuplicates(rows, key.index(), constraint.name());
            }
        } else {
            questions.add(new RowQuestion.Unasked(subject(rows, "rows that break " + name)));
        }
    }

    private void askNulls(FutureRows rows, String column) {
        ask(
                rows,
                "rows where " + quote(column) + " is null",
                RowQueries.where(rows, true, RowQueries.isNull(quote(column))));
    }

    private void askDuplicates(FutureRows rows, IndexShape shape, String name) {
        ask(rows, "duplicates for " + quote(name), RowQueries.duplicates(rows, shape, this::adapted));
    }

    private void askFit(FutureRows rows, Column column, String value, TypeRef type) {
        String problem = "values of " + quote(column.name()) + " that do not fit " + type;
        List<String> offending = rows.sources(value);
        List<String> labels = types.enumValues(type);
        TypeAction.CreateDomain domain = types.newDomain(type);
        if (labels != null) {
            String allowed = labels.stream().map(Quoting::literal).collect(joining(", ", "ARRAY[", "]::text[]"));
            String condition = type.array() ? "NOT array_remove((%s)::text[], NULL) <@ %s" : "(%s)::text <> ALL (%s)";
            ask(rows, problem, RowQueries.where(rows, true, condition.formatted(value, allowed), offending));
        } else if (domain != null) {
            askFit(rows, column, value, domain.domain().base());
            List<String> broken =
                    new ArrayList<>(domain.domain().notNull() ? List.of(RowQueries.isNull(value)) : List.of());
            domain.constraints()
                    .forEach(check ->
                            broken.add(RowQueries.breaks(adapted(check.check()).sql(), cast(value, type))));
            if (!broken.isEmpty()) {
                ask(rows, problem, RowQueries.where(rows, true, String.join(" OR ", broken), offending));
            }
        } else if ((type.isBuiltIn("character varying") || type.isBuiltIn("character"))
                && !type.modifier().isEmpty()) {
            ask(
                    rows,
                    problem,
                    RowQueries.where(
                            rows,
                            true,
                            "char_length(rtrim((" + value + ")::text)) > "
                                    + type.modifierNumbers().get(0),
                            offending));
        } else {
            questions.add(new RowQuestion.Conversion(
                    subject(rows, problem),
                    rows.from(value, true),
                    value,
                    rows.mentioned(value),
                    types.standIn(type),
                    rows.sample(RowQuestion.Conversion.ROW, offending)));
        }
    }

    /** Without a constraint, the domain becomes {@code NOT NULL}. */
    private void askDomain(Name domain, @Nullable DomainConstraint constraint) {
        Name stored = types.formerName(domain);
        for (Table table : database.all(Table.class)) {
            FutureRows rows = requireNonNull(byStoredName.get(table.name()));
            for (Column column : table.columns()) {
                if (column.local() && isOf(column.type(), stored)) {
                    String value = "(" + FutureRows.STORED + ")." + quote(column.name());
                    ask(
                            rows,
                            "values of " + quote(column.name()) + " that " + domain + " would refuse",
                            RowQueries.where(
                                    rows,
                                    true,
                                    constraint == null
                                            ? RowQueries.isNull(value)
                                            : RowQueries.breaks(
                                                    adapted(constraint.check()).sql(), value),
                                    List.of(column.name())));
                }
            }
        }
    }

    private boolean isOf(TypeRef type, Name domain) {
        return !type.array()
                && (type.name().equals(domain)
                        || (database.type(type.name()) instanceof Domain over && isOf(over.base(), domain)));
    }

    /** A table outside the snapshot is known only by the columns that the key names. Null for one that the plan creates. */
    private @Nullable FutureRows target(Constraint.ForeignKey key) {
        return newTables.containsKey(key.target())
                ? null
                : rows(key.target())
                        .orElseGet(() -> new FutureRows(key.target(), key.targetColumns(), true, List.of()));
    }

    private static boolean isNumbered(ColumnClause.AddColumn add) {
        Expression value = add.column().defaultValue();
        return add.serial()
                || add.column().value() instanceof ColumnValue.Identity
                || (value != null && Tokens.of(value.sql()).get(0).is("nextval"));
    }

    /** A read-only transaction cannot draw from a sequence, so row numbers stand in for one. */
    private String firstValue(ColumnClause.AddColumn add) {
        if (isNumbered(add)) {
            return "row_number() OVER ()";
        }
        Expression value = add.column().value() instanceof ColumnValue.Generated generated
                ? generated.expression()
                : add.column().defaultValue();
        return value == null ? "NULL" : adapted(value).sql();
    }

    private String converted(ColumnClause.ChangeType change) {
        return change.using() == null
                ? quote(change.column().name())
                : adapted(change.using()).sql();
    }

    private String cast(String value, TypeRef type) {
        return "CAST((" + value + ") AS " + types.standIn(type) + ")";
    }

    private Expression adapted(Expression expression) {
        return new Expression(types.rewritten(expression, searchPath));
    }

    private void move(Name from, Name to) {
        FutureRows rows = tables.remove(from);
        if (rows != null) {
            rows.rename(to);
            tables.put(to, rows);
        }
    }

    private Optional<FutureRows> rows(Name table) {
        return Optional.ofNullable(tables.get(table));
    }

    private void ask(FutureRows rows, String problem, String sql) {
        questions.add(new RowQuestion.Query(subject(rows, problem), sql));
    }

    private RowQuestion.Subject subject(FutureRows rows, String problem) {
        return new RowQuestion.Subject(step, rows.name(), problem, searchPath);
    }
}
