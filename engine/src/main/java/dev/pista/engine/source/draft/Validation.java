package dev.pista.engine.source.draft;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.source.script.Suggestions;
import dev.pista.engine.text.Diagnostic;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the columns that the finished declarations name but lack, and the directives that do not fit their column. */
final class Validation {
    static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "ctid", "xmin", "xmax", "cmin", "cmax");

    /** An object and the columns of a table that it names. */
    record ColumnUse(ObjectId user, Name table, List<String> columns) {}

    private Validation() {}

    static void check(SchemaDraft draft) {
        Set<Diagnostic> errors = new LinkedHashSet<>();
        for (ColumnUse use : draft.columnUses()) {
            if (draft.find(ObjectId.of(Kind.TABLE, use.table())) instanceof Table table) {
                for (String column : use.columns()) {
                    if (Columns.indexOf(table.columns(), column) < 0 && mustExist(draft, use, column)) {
                        errors.add(missing(draft, use, table, column));
                    }
                }
            }
        }
        errors.forEach(draft::report);
    }

    private static boolean mustExist(SchemaDraft draft, ColumnUse use, String column) {
        Name own = draft.find(use.user()) instanceof TableMember member ? member.table() : use.table();
        return !SYSTEM_COLUMNS.contains(column)
                && !column.equals(use.table().name())
                && draft.origin(use.user()) != null
                && !draft.tables().isIncomplete(use.table())
                && !isIgnored(draft, use.table())
                && !isIgnored(draft, own);
    }

    private static boolean isIgnored(SchemaDraft draft, Name table) {
        Origin origin = draft.origin(ObjectId.of(Kind.TABLE, table));
        return origin != null && origin.hints().contains(Directive.Flag.IGNORE);
    }

    private static Diagnostic missing(SchemaDraft draft, ColumnUse use, Table table, String column) {
        String hint = Suggestions.nearest(
                        column, table.columns().stream().map(Column::name).toList())
                .map(nearest -> " (did you mean " + quote(nearest) + "?)")
                .orElse("");
        return Diagnostic.error(
                "column " + quote(column) + " referenced in " + describe(draft, use.user())
                        + " does not exist on table " + table.name() + hint,
                requireNonNull(draft.origin(use.user())).position());
    }

    private static String describe(SchemaDraft draft, ObjectId id) {
        SchemaObject user = draft.find(id);
        if (user == null) {
            return "generated column " + quote(id.name());
        } else if (user instanceof Table) {
            return "the partition key";
        }
        boolean foreignKey =
                user instanceof Constraint constraint && constraint.body() instanceof Constraint.ForeignKey;
        return (foreignKey ? "foreign key" : TakenNames.describe(user)) + " " + quote(id.name());
    }
}
