package dev.pista.engine.source.read;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ViewDefault;
import dev.pista.engine.source.draft.ColumnSpec;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.draft.SequenceClauses;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser.AlterColumnContext;
import dev.pista.engine.text.grammar.SqlParser.IdentityChangeContext;
import dev.pista.engine.text.grammar.SqlParser.TuningChangeContext;
import dev.pista.engine.text.grammar.SqlParser.TypeChangeContext;
import dev.pista.engine.text.grammar.SqlParser.ValueChangeContext;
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
        void change(SchemaDraft draft, UnaryOperator<Column> change) {
            draft.tables().changeColumn(id.parentName(), only, id.name(), change);
            draft.addHints(id, mark.hints());
        }

        Subject alone() {
            return new Subject(id, true, mark);
        }
    }

    static Consumer<SchemaDraft> read(StatementScope in, AlterColumnContext node, Name table, boolean only) {
        ObjectId id = ObjectId.member(Kind.COLUMN, table, in.source().value(node.name()));
        Subject subject = new Subject(
                id,
                only,
                in.mark(
                        node,
                        DirectiveKind.NOT_NULL_VIA_CHECK,
                        DirectiveKind.ONLINE,
                        DirectiveKind.RETYPE_USING,
                        DirectiveKind.RETYPE_FROM));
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

    private static Consumer<SchemaDraft> value(Source source, ValueChangeContext node, Subject subject) {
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
            SchemaDraft draft, Column column, Class<? extends ColumnValue> replaced, ColumnValue value, Mark mark) {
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

    private static void viewDefault(SchemaDraft draft, Subject subject, ColumnValue value) {
        ObjectId id = subject.id();
        if (value instanceof ColumnValue.Default given) {
            draft.declare(
                    new ViewDefault(id.parentName(), id.name(), given.expression()), subject.mark(), OnClash.REPLACE);
        } else {
            draft.remove(id.withKind(Kind.DEFAULT));
        }
    }

    private static Consumer<SchemaDraft> identity(StatementScope in, IdentityChangeContext node, Subject subject) {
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

    private static Consumer<SchemaDraft> type(StatementScope in, TypeChangeContext node, Subject subject) {
        TypeRef type = TypeReader.read(in, node.typeName());
        Name collation = TypeReader.collation(in, node.collate(), type);
        Expression using = in.source().optionalExpression(node.expression());
        Subject hinted = using == null
                ? subject
                : new Subject(subject.id(), subject.only(), subject.mark().with(CastReader.using(in, using)));
        SequenceClauses retyped = new SequenceClauses(type, Map.of(), null, null);
        return draft -> {
            // The type that the column was declared with is the one that the expression was written for.
            List<Directive> source = new ArrayList<>();
            hinted.change(draft, column -> {
                if (using != null && source.isEmpty()) {
                    source.add(new Directive.RetypeFrom(column.type()));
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
