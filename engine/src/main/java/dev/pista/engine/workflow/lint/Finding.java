package dev.pista.engine.workflow.lint;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.text.Position;
import org.jspecify.annotations.Nullable;

/**
 * An object that breaks a rule.
 *
 * @param reason why the rule exists; empty if a rule file gives none
 * @param object the subject for people, such as {@code foreign key orders_user_fkey on public.orders}
 * @param position null for advice about an object that no file declares
 */
public record Finding(
        String rule,
        String reason,
        ObjectId subject,
        String object,
        @Nullable Position position,
        String message,
        @Nullable Fix fix) {
    /** The words for an object, as pistachio has them. */
    public static String describe(ObjectId id, Schema schema) {
        SchemaObject object = schema.get(id);
        String noun = id.kind().label();
        if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.ForeignKey) {
            noun = "foreign key";
        } else if (object instanceof Routine routine) {
            noun = routine.isProcedure() ? "procedure" : "function";
        }
        return describe(id, noun);
    }

    public static String describe(ObjectId id, String noun) {
        return noun + " "
                + (id.isMember() && id.kind() != Kind.COLUMN
                        ? quote(id.name()) + " on " + id.parentName()
                        : id.label());
    }

    /** The directive that silences this finding alone. */
    public Fix ignoring() {
        return new Fix.Ignore(subject, rule);
    }
}
