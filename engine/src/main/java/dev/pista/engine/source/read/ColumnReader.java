package dev.pista.engine.source.read;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.draft.ColumnSpec;
import dev.pista.engine.source.draft.Columns;
import dev.pista.engine.source.draft.ConstraintSpec;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser.ColumnConstraintContext;
import dev.pista.engine.text.grammar.SqlParser.ColumnContext;
import dev.pista.engine.text.grammar.SqlParser.ColumnQualifierContext;
import dev.pista.engine.text.grammar.SqlParser.ForeignOptionsContext;
import dev.pista.engine.text.grammar.SqlParser.IdentityContext;
import dev.pista.engine.text.grammar.SqlParser.LabelContext;
import dev.pista.engine.text.grammar.SqlParser.NameContext;
import dev.pista.engine.text.grammar.SqlParser.OverrideContext;
import dev.pista.engine.text.grammar.SqlParser.TypeNameContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Reads the definition of one column, with the constraints that are written on it. */
final class ColumnReader {
    private static final DirectiveKind[] DIRECTIVES = {
        DirectiveKind.RENAMED_FROM,
        DirectiveKind.RETYPE_USING,
        DirectiveKind.RETYPE_FROM,
        DirectiveKind.BACKFILL,
        DirectiveKind.NOT_NULL_VIA_CHECK,
        DirectiveKind.ONLINE,
        DirectiveKind.LINT_IGNORE
    };

    private final StatementScope in;
    private final Mark mark;
    private final boolean typed;
    private final boolean serial;
    private final List<ConstraintSpec> constraints = new ArrayList<>();
    private List<String> generatedFrom = List.of();
    private ColumnSpec.@Nullable Identity identity;
    private boolean nullable;
    private Column column;

    private ColumnReader(StatementScope in, ParserRuleContext node, Name table, @Nullable TypeNameContext typeNode) {
        this.in = in;
        mark = in.mark(node, DIRECTIVES);
        TypeRef serialType = typeNode == null ? null : TypeReader.serial(in, typeNode);
        typed = typeNode != null;
        serial = serialType != null;
        TypeRef type =
                serialType != null ? serialType : typeNode != null ? TypeReader.read(in, typeNode) : TypeRef.TEXT;
        String name = in.source().token(Source.from(node)).value();
        column = new Column(table, name, type, null, serial, null, ColumnValue.NONE, Column.Tuning.DEFAULT, true);
    }

    static ColumnReader read(StatementScope in, Name table, ColumnContext node) {
        return new ColumnReader(in, node, table, node.typeName()).qualify(node.columnQualifier());
    }

    static ColumnReader read(StatementScope in, Name table, OverrideContext node) {
        return new ColumnReader(in, node, table, null).qualify(node.columnQualifier());
    }

    ColumnSpec spec() {
        return new ColumnSpec(column, typed, serial, identity, mark);
    }

    List<ConstraintSpec> constraints() {
        return constraints;
    }

    /** The columns that its generation expression names. */
    List<String> generatedFrom() {
        return generatedFrom;
    }

    static ColumnSpec.Identity identity(StatementScope in, IdentityContext node) {
        return new ColumnSpec.Identity(
                node.generation().ALWAYS() != null, SequenceReader.clauses(in, node.sequenceOption()));
    }

    /** The name of a {@code NOT NULL}, unless it is of the kind that PostgreSQL generates. */
    static @Nullable String notNullName(Source source, @Nullable NameContext node) {
        String name = source.optionalValue(node);
        return name == null || isGeneratedNotNullName(name) ? null : name;
    }

    static boolean isGeneratedNotNullName(String name) {
        return name.matches("(?s).*_not_null\\d*");
    }

    /** {@code STORAGE} or {@code COMPRESSION} with its value. */
    static UnaryOperator<Column.Tuning> tuning(Source source, boolean isStorage, LabelContext value) {
        String chosen = isStorage
                ? source.choice(value, "storage", "PLAIN", "MAIN", "EXTERNAL", "EXTENDED", "DEFAULT")
                : source.choice(value, "compression method", "PGLZ", "LZ4", "DEFAULT")
                        .toLowerCase(Locale.ROOT);
        String setting = chosen.equalsIgnoreCase("default") ? null : chosen;
        return old -> new Column.Tuning(
                isStorage ? setting : old.storage(),
                isStorage ? old.compression() : setting,
                old.statistics(),
                old.options(),
                old.foreignOptions());
    }

    static UnaryOperator<Column.Tuning> foreignOptions(Source source, ForeignOptionsContext node) {
        UnaryOperator<Options> change = OptionReader.change(source, node);
        return old -> new Column.Tuning(
                old.storage(), old.compression(), old.statistics(), old.options(), change.apply(old.foreignOptions()));
    }

    private ColumnReader qualify(List<ColumnQualifierContext> qualifiers) {
        qualifiers.forEach(this::qualify);
        if (nullable && column.notNull()) {
            throw new Mistake("column " + quote(column.name()) + " is declared both NULL and NOT NULL", mark.span());
        }
        if (!mark.hints().isEmpty()
                && mark.hints().stream().anyMatch(Directive.Backfill.class::isInstance)
                && (!isRequired() || hasValue())) {
            throw new Mistake(
                    DirectiveKind.BACKFILL + " needs a NOT NULL column with no default, identity or generation",
                    mark.span());
        }
        return this;
    }

    private void qualify(ColumnQualifierContext node) {
        Source source = in.source();
        if (node.getChild(0) instanceof ColumnConstraintContext constraint) {
            constraints.add(ConstraintReader.ofColumn(
                    in, column, constraint, mark.hints().contains(Directive.Flag.ONLINE)));
        } else if (node.NULL() != null && node.NOT() != null) {
            ConstraintReader.warnOfNotNullAttributes(in, node.constraintAttribute());
            column = Columns.withNotNull(column, notNullName(source, node.name()));
        } else if (node.NULL() != null) {
            nullable = true;
        } else if (node.collate() != null) {
            column = column.withType(column.type(), TypeReader.collation(in, node.collate(), column.type()));
        } else if (node.label() != null) {
            column = column.withTuning(
                    tuning(source, node.STORAGE() != null, node.label()).apply(column.tuning()));
        } else if (node.foreignOptions() != null) {
            column = column.withTuning(
                    foreignOptions(source, node.foreignOptions()).apply(column.tuning()));
        } else {
            readValue(node);
        }
    }

    private void readValue(ColumnQualifierContext node) {
        Source source = in.source();
        if (hasValue()) {
            throw source.mistake(
                    node, "column " + quote(column.name()) + " has more than one default, identity or generation");
        } else if (node.identity() != null) {
            identity = identity(in, node.identity());
        } else if (node.generated() != null) {
            Expression expression = source.expression(node.generated().enclosed());
            generatedFrom = expression.columns();
            column = column.withValue(
                    new ColumnValue.Generated(expression, node.generated().STORED() != null));
        } else {
            column = column.withValue(new ColumnValue.Default(source.expression(node.simpleExpression())));
        }
    }

    private boolean isRequired() {
        return column.notNull()
                || constraints.stream()
                        .anyMatch(spec -> spec.constraint().body() instanceof Constraint.Key key && key.primary());
    }

    private boolean hasValue() {
        return serial || identity != null || !(column.value() instanceof ColumnValue.None);
    }
}
