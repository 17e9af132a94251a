package dev.pista.engine.source.read;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Deferral;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import dev.pista.engine.source.draft.ConstraintSpec;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.TableSpec;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.CheckContext;
import dev.pista.engine.text.grammar.SqlParser.ColumnConstraintContext;
import dev.pista.engine.text.grammar.SqlParser.ConstraintAttributeContext;
import dev.pista.engine.text.grammar.SqlParser.EnclosedContext;
import dev.pista.engine.text.grammar.SqlParser.ExcludedContext;
import dev.pista.engine.text.grammar.SqlParser.ExclusionContext;
import dev.pista.engine.text.grammar.SqlParser.KeyContext;
import dev.pista.engine.text.grammar.SqlParser.KeyKindContext;
import dev.pista.engine.text.grammar.SqlParser.KeyOptionsContext;
import dev.pista.engine.text.grammar.SqlParser.NameContext;
import dev.pista.engine.text.grammar.SqlParser.NullsDistinctContext;
import dev.pista.engine.text.grammar.SqlParser.PeriodNamesContext;
import dev.pista.engine.text.grammar.SqlParser.ReactionContext;
import dev.pista.engine.text.grammar.SqlParser.ReferencesContext;
import dev.pista.engine.text.grammar.SqlParser.TableConstraintContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the constraints of tables, whether they are written on a column or on their own. */
final class ConstraintReader {
    static final DirectiveKind[] DIRECTIVES = {
        DirectiveKind.RENAMED_FROM, DirectiveKind.ONLINE, DirectiveKind.LINT_IGNORE
    };

    private final StatementScope in;
    private final Source source;
    private final KeyReader keys;

    private ConstraintReader(StatementScope in) {
        this.in = in;
        source = in.source();
        keys = new KeyReader(in);
    }

    static ConstraintSpec ofTable(StatementScope in, Name table, TableConstraintContext node) {
        ConstraintReader reader = new ConstraintReader(in);
        Constraint constraint = reader.constraint(table, node.name(), reader.body(node), node.constraintAttribute());
        String usingIndex = node.keyUsingIndex() == null
                ? null
                : in.source().value(node.keyUsingIndex().name());
        return reader.spec(constraint, usingIndex, in.mark(node, DIRECTIVES));
    }

    static ConstraintSpec ofColumn(StatementScope in, Column column, ColumnConstraintContext node, boolean online) {
        ConstraintReader reader = new ConstraintReader(in);
        List<String> columns = List.of(column.name());
        Constraint.Body body = node.check() != null
                ? reader.check(node.check(), node.constraintAttribute())
                : node.references() != null
                        ? reader.foreignKey(columns, false, node.references())
                        : reader.key(node.keyKind(), columns, false, node.keyOptions());
        Mark mark = in.mark(node, DIRECTIVES);
        return reader.spec(
                reader.constraint(column.table(), node.name(), body, node.constraintAttribute()),
                null,
                online ? mark.with(Directive.Flag.ONLINE) : mark);
    }

    /** Warns of {@code NOT VALID} and {@code NO INHERIT} on a {@code NOT NULL}, which the model does not hold. */
    static void warnOfNotNullAttributes(StatementScope in, List<ConstraintAttributeContext> attributes) {
        for (ConstraintAttributeContext attribute : attributes) {
            in.warn(
                    in.source().span(attribute),
                    "ignored " + in.source().keywords(attribute) + ": it is not managed on a NOT NULL constraint");
        }
    }

    static TableSpec.NotNull notNull(StatementScope in, TableConstraintContext node) {
        warnOfNotNullAttributes(in, node.constraintAttribute());
        return new TableSpec.NotNull(
                in.source().value(node.notNull().name()),
                ColumnReader.notNullName(in.source(), node.name()),
                ends(node.constraintAttribute(), SqlParser.INHERIT),
                in.mark(node, DirectiveKind.NOT_NULL_VIA_CHECK, DirectiveKind.ONLINE));
    }

    /** The deferral after these attributes, where they may leave it open. */
    static Deferral deferral(List<ConstraintAttributeContext> attributes, Deferral before) {
        if (ends(attributes, SqlParser.DEFERRED)) {
            return Deferral.INITIALLY_DEFERRED;
        } else if (negates(attributes, SqlParser.DEFERRABLE)) {
            return Deferral.NOT_DEFERRABLE;
        } else if (ends(attributes, SqlParser.DEFERRABLE)) {
            return Deferral.INITIALLY_IMMEDIATE;
        }
        return ends(attributes, SqlParser.IMMEDIATE) ? Deferral.NOT_DEFERRABLE : before;
    }

    /** Whether one of the attributes ends in a token of this type. */
    static boolean ends(List<ConstraintAttributeContext> attributes, int type) {
        return !attributes.isEmpty() && attributes.stream().anyMatch(attribute -> Source.last(attribute) == type);
    }

    static boolean negates(List<ConstraintAttributeContext> attributes, int type) {
        return !attributes.isEmpty()
                && attributes.stream()
                        .anyMatch(attribute ->
                                Source.last(attribute) == type && Source.first(attribute) == SqlParser.NOT);
    }

    static boolean nullsNotDistinct(@Nullable NullsDistinctContext node) {
        return node != null && node.NOT() != null;
    }

    private ConstraintSpec spec(Constraint constraint, @Nullable String usingIndex, Mark mark) {
        return new ConstraintSpec(constraint, keys.nameParts(), keys.columns(), usingIndex, mark);
    }

    private Constraint constraint(
            Name table, @Nullable NameContext name, Constraint.Body body, List<ConstraintAttributeContext> attributes) {
        boolean enforced = !negates(attributes, SqlParser.ENFORCED);
        return new Constraint(
                table,
                name == null ? "" : source.value(name),
                body,
                deferral(attributes, Deferral.NOT_DEFERRABLE),
                enforced && !negates(attributes, SqlParser.VALID),
                enforced);
    }

    private Constraint.Body body(TableConstraintContext node) {
        if (node.check() != null) {
            return check(node.check(), node.constraintAttribute());
        } else if (node.key() != null) {
            KeyContext key = node.key();
            return key(key.keyKind(), source.values(key.name()), key.OVERLAPS() != null, key.keyOptions());
        } else if (node.foreignKey() != null) {
            PeriodNamesContext columns = node.foreignKey().periodNames();
            return foreignKey(
                    source.values(columns.name()),
                    !columns.PERIOD().isEmpty(),
                    node.foreignKey().references());
        } else if (node.exclusion() != null) {
            return exclusion(node.exclusion());
        }
        IndexShape unknown = new IndexShape("btree", List.of(), List.of(), false, null, Options.NONE, null);
        return new Constraint.Key(node.keyUsingIndex().keyKind().PRIMARY() != null, unknown, false, null);
    }

    private Constraint.Check check(CheckContext node, List<ConstraintAttributeContext> attributes) {
        return new Constraint.Check(
                requireNonNull(keys.predicate(node.enclosed())), ends(attributes, SqlParser.INHERIT));
    }

    private Constraint.Key key(
            KeyKindContext kind, List<String> columns, boolean withoutOverlaps, KeyOptionsContext options) {
        List<IndexKey> indexKeys =
                keys.plainColumns(columns).stream().map(IndexKey::column).toList();
        IndexShape shape = shape(
                withoutOverlaps ? "gist" : "btree", indexKeys, nullsNotDistinct(kind.nullsDistinct()), options, null);
        return new Constraint.Key(kind.PRIMARY() != null, shape, withoutOverlaps, null);
    }

    private Constraint.Exclusion exclusion(ExclusionContext node) {
        List<IndexKey> indexKeys = keys.keys(
                node.excluded().stream().map(ExcludedContext::indexKey).toList());
        List<String> operators = node.excluded().stream()
                .map(excluded -> source.token(Source.to(excluded.operator().operatorName()) - 1)
                        .value())
                .map(operator -> operator.equals("!=") ? "<>" : operator)
                .toList();
        String method = node.name() == null ? "btree" : source.value(node.name());
        return new Constraint.Exclusion(
                shape(method, indexKeys, false, node.keyOptions(), node.enclosed()), operators, null);
    }

    private IndexShape shape(
            String method,
            List<IndexKey> indexKeys,
            boolean nullsNotDistinct,
            KeyOptionsContext options,
            @Nullable EnclosedContext predicate) {
        return new IndexShape(
                method,
                indexKeys,
                keys.include(options.include()),
                nullsNotDistinct,
                keys.predicate(predicate),
                OptionReader.options(source, options.optionList()),
                StorageReader.tablespace(in, options.tablespace()));
    }

    private Constraint.ForeignKey foreignKey(List<String> columns, boolean period, ReferencesContext node) {
        List<String> targetColumns = node.periodNames() == null
                ? List.of()
                : source.values(node.periodNames().name());
        if (!targetColumns.isEmpty() && targetColumns.size() != columns.size()) {
            throw source.mistake(
                    node,
                    "the foreign key has " + columns.size() + " referencing and " + targetColumns.size()
                            + " referenced columns");
        }
        Constraint.Reaction onUpdate = Constraint.Reaction.NO_ACTION;
        Constraint.Reaction onDelete = Constraint.Reaction.NO_ACTION;
        List<String> deleteColumns = List.of();
        for (ReactionContext reaction : node.reaction()) {
            if (reaction.DELETE() != null) {
                onDelete = reaction(reaction);
                deleteColumns = source.names(reaction.names());
            } else {
                onUpdate = reaction(reaction);
            }
        }
        return new Constraint.ForeignKey(
                keys.plainColumns(columns),
                in.relation(node.qualifiedName()),
                targetColumns,
                node.FULL() != null,
                onUpdate,
                onDelete,
                deleteColumns,
                period);
    }

    private static Constraint.Reaction reaction(ReactionContext node) {
        if (node.SET() != null) {
            return node.NULL() != null ? Constraint.Reaction.SET_NULL : Constraint.Reaction.SET_DEFAULT;
        } else if (node.CASCADE() != null) {
            return Constraint.Reaction.CASCADE;
        }
        return node.RESTRICT() != null ? Constraint.Reaction.RESTRICT : Constraint.Reaction.NO_ACTION;
    }
}
