package dev.pista.engine.parse.read;

import dev.pista.engine.grammar.SqlParser.AlterColumnContext;
import dev.pista.engine.grammar.SqlParser.IdentityChangeContext;
import dev.pista.engine.grammar.SqlParser.TuningChangeContext;
import dev.pista.engine.grammar.SqlParser.TypeChangeContext;
import dev.pista.engine.grammar.SqlParser.ValueChangeContext;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.ColumnValue;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Hint;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Options;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.model.View;
import dev.pista.engine.model.ViewDefault;
import dev.pista.engine.parse.draft.ColumnSpec;
import dev.pista.engine.parse.draft.Draft;
import dev.pista.engine.parse.draft.Mark;
import dev.pista.engine.parse.draft.Mistake;
import dev.pista.engine.parse.draft.OnClash;
import dev.pista.engine.parse.draft.SequenceClauses;
import dev.pista.engine.parse.script.Directive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Reads {@code ALTER COLUMN}. */
final class AlterColumnReader {
    private AlterColumnReader() {}

    /** The column that a clause is about, and whether the change stays out of the table's children. */
    private record Subject(ObjectId id, boolean only, Mark mark) {
        void change(Draft draft, UnaryOperator<Column> change) {
            draft.tables().changeColumn(id.parentName(), only, id.name(), change);
            draft.addHints(id, mark.hints());
        }

        Subject alone() {
            return new Subject(id, true, mark);
        }
    }

    static Consumer<Draft> read(StatementScope in, AlterColumnContext node, Name table, boolean only) {
        ObjectId id = ObjectId.member(Kind.COLUMN, table, in.source().value(node.name()));
        Subject subject = new Subject(
                id,
                only,
                in.mark(
                        node,
                        Directive.NOT_NULL_VIA_CHECK,
                        Directive.ONLINE,
                        Directive.RETYPE_USING,
                        Directive.RETYPE_FROM));
        if (node.valueChange() != null) {
            return value(in.source(), node.valueChange(), subject);
        } else if (node.identityChange() != null) {
            return identity(in, node.identityChange(), subject.alone());
        } else if (node.nullChange() != null) {
            boolean notNull = node.nullChange().SET() != null;
            return draft -> subject.change(draft, column -> column.withNotNull(notNull));
        } else if (node.typeChange() != null) {
            return type(in, node.typeChange(), subject);
        }
        TuningChangeContext tuning = node.tuningChange();
        UnaryOperator<Column.Tuning> change = tuning(in.source(), tuning);
        Subject reached = tuning.STORAGE() != null || tuning.statisticsTarget() != null ? subject : subject.alone();
        return draft -> {
            if (draft.relation(table) instanceof View view) {
                Map<String, Column.Tuning> settings = new HashMap<>(view.columnSettings());
                settings.put(id.name(), change.apply(settings.getOrDefault(id.name(), Column.Tuning.DEFAULT)));
                draft.replace(view.withColumnSettings(settings));
            } else {
                reached.change(draft, column -> column.withTuning(change.apply(column.tuning())));
            }
        };
    }

    private static Consumer<Draft> value(Source source, ValueChangeContext node, Subject subject) {
        ColumnValue value = node.expression() != null
                ? new ColumnValue.Default(source.expression(node.expression()))
                : node.enclosed() != null
                        ? new ColumnValue.Generated(source.expression(node.enclosed()), true)
                        : ColumnValue.NONE;
        Class<? extends ColumnValue> replaced = node.DEFAULT() != null
                ? ColumnValue.Default.class
                : node.IDENTITY() != null ? ColumnValue.Identity.class : ColumnValue.Generated.class;
        return draft -> {
            if (draft.relation(subject.id().parentName()) instanceof View) {
                viewDefault(draft, subject, value);
            } else {
                subject.change(draft, column -> withValue(draft, column, replaced, value, subject.mark()));
            }
        };
    }

    private static Column withValue(
            Draft draft, Column column, Class<? extends ColumnValue> replaced, ColumnValue value, Mark mark) {
        if (value instanceof ColumnValue.None) {
            return replaced.isInstance(column.value()) ? draft.tables().withoutValue(column) : column;
        }
        draft.locate(column.id().withKind(Kind.DEFAULT), mark.withoutHints(), false);
        if (value instanceof ColumnValue.Generated given && column.value() instanceof ColumnValue.Generated old) {
            return column.withValue(new ColumnValue.Generated(given.expression(), old.stored()));
        } else if (value instanceof ColumnValue.Default
                && (replaced.isInstance(column.value()) || column.value() instanceof ColumnValue.None)) {
            return column.withValue(value);
        }
        throw new Mistake("column " + column.id().label()
                + (value instanceof ColumnValue.Default
                        ? " is generated or an identity, so it has no default"
                        : " is not generated"));
    }

    private static void viewDefault(Draft draft, Subject subject, ColumnValue value) {
        ObjectId id = subject.id();
        if (value instanceof ColumnValue.Default given) {
            draft.declare(
                    new ViewDefault(id.parentName(), id.name(), given.expression()), subject.mark(), OnClash.REPLACE);
        } else {
            draft.remove(id.withKind(Kind.DEFAULT));
        }
    }

    private static Consumer<Draft> identity(StatementScope in, IdentityChangeContext node, Subject subject) {
        if (node.identity() != null) {
            ColumnSpec.Identity identity = ColumnReader.identity(in, node.identity());
            return draft -> subject.change(draft, column -> {
                if (!(column.value() instanceof ColumnValue.None)) {
                    throw new Mistake(
                            "column " + column.id().label() + " already has a default, identity or generation");
                }
                return draft.tables().withIdentity(column, identity, subject.mark());
            });
        }
        SequenceClauses clauses = SequenceReader.clauses(in, node.sequenceOption());
        Optional<Boolean> always = node.generation().stream()
                .map(generation -> generation.ALWAYS() != null)
                .findFirst();
        return draft -> subject.change(draft, column -> withIdentityOptions(column, always, clauses));
    }

    static Column withIdentityOptions(Column column, Optional<Boolean> always, SequenceClauses clauses) {
        if (!(column.value() instanceof ColumnValue.Identity old)) {
            throw new Mistake("column " + column.id().label() + " is not an identity column");
        }
        return column.withValue(
                new ColumnValue.Identity(always.orElse(old.always()), old.sequence(), clauses.applyTo(old.options())));
    }

    private static Consumer<Draft> type(StatementScope in, TypeChangeContext node, Subject subject) {
        TypeRef type = TypeReader.read(in, node.typeName());
        Name collation = TypeReader.collation(in, node.collate(), type);
        Expression using = in.source().optionalExpression(node.expression());
        Subject hinted = using == null
                ? subject
                : new Subject(subject.id(), subject.only(), subject.mark().with(CastReader.using(in, using)));
        SequenceClauses retyped = new SequenceClauses(type, Map.of(), null, null);
        return draft -> {
            // The type that the column was declared with is the one that the expression was written for.
            List<Hint> source = new ArrayList<>();
            hinted.change(draft, column -> {
                if (using != null && source.isEmpty()) {
                    source.add(new Hint.RetypeFrom(column.type()));
                }
                Column changed = column.withType(type, collation);
                return column.value() instanceof ColumnValue.Identity
                        ? withIdentityOptions(changed, Optional.empty(), retyped)
                        : changed;
            });
            draft.addHints(subject.id(), source);
        };
    }

    private static UnaryOperator<Column.Tuning> tuning(Source source, TuningChangeContext node) {
        if (node.label() != null) {
            return ColumnReader.tuning(source, node.STORAGE() != null, node.label());
        } else if (node.foreignOptions() != null) {
            return ColumnReader.foreignOptions(source, node.foreignOptions());
        } else if (node.optionChange() != null) {
            UnaryOperator<Options> change = OptionReader.change(source, node.optionChange());
            return old -> new Column.Tuning(
                    old.storage(),
                    old.compression(),
                    old.statistics(),
                    change.apply(old.options()),
                    old.foreignOptions());
        }
        Integer target = StatisticsReader.target(source, node.statisticsTarget());
        return old -> new Column.Tuning(old.storage(), old.compression(), target, old.options(), old.foreignOptions());
    }
}
