package dev.pista.engine.workflow.suggest;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The user's leave for one loss. It is for the object as the database and the files had it then, so leave to rebuild a
 * view never drops it for good, and leave to round to two places never rounds to none.
 *
 * @param current null, like {@code declared}, where that side lacks the object
 */
public record Consent(
        ObjectId subject,
        DropKind kind,
        @Nullable SchemaObject current,
        @Nullable SchemaObject declared,
        List<Directive> hints) {

    public static Consent to(DropKind kind, ObjectId subject, Alignment alignment) {
        return new Consent(
                subject,
                kind,
                definition(alignment.current(), subject),
                definition(alignment.declared().schema(), subject),
                alignment.declared().hints(subject).stream()
                        .filter(hint -> !(hint instanceof Directive.Flag))
                        .toList());
    }

    /** Whether the step converts values in a way that can change them, with or without leave. */
    public static boolean concernsValues(Step step) {
        return step.cautions().stream()
                .map(Caution::type)
                .anyMatch(type -> type == Caution.Type.CHECKS_VALUES || type == Caution.Type.LOSES_PRECISION);
    }

    /** What lifts the step's check of the values. A bulk alter is about its table, and converts each retyped column. */
    public static List<Consent> toRound(Step step, Alignment alignment) {
        ObjectId subject = step.subject();
        if (subject == null || !concernsValues(step)) {
            return List.of();
        } else if (alignment.declared().schema().get(subject) instanceof Table table) {
            return table.columns().stream()
                    .filter(column -> alignment.current().get(column.id()) instanceof Column old
                            && !old.type().equals(column.type()))
                    .map(column -> to(DropKind.PRECISION, column.id(), alignment))
                    .toList();
        }
        return List.of(to(DropKind.PRECISION, subject, alignment));
    }

    public boolean holdsFor(Alignment alignment) {
        return equals(to(kind, subject, alignment));
    }

    /** An attribute is defined by its composite type. */
    private static @Nullable SchemaObject definition(Schema schema, ObjectId id) {
        return id.kind() == Kind.COLUMN && !schema.has(id) ? schema.type(id.parentName()) : schema.get(id);
    }
}
