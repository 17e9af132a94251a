package dev.pista.engine.workflow.suggest;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A directive whose work has been done in one database. Other databases may still need it.
 *
 * @param position where its object is declared
 */
public record SpentDirective(ObjectId subject, Directive hint, Position position) {
    /** In the order of the files. */
    public static List<SpentDirective> find(Alignment alignment) {
        List<SpentDirective> spent = new ArrayList<>();
        alignment
                .declared()
                .hinted()
                .forEach((id, origin) -> origin.hints().stream()
                        .filter(hint -> !origin.hints().contains(Directive.Flag.IGNORE) && isSpent(id, hint, alignment))
                        .forEach(hint -> spent.add(new SpentDirective(id, hint, origin.position()))));
        return spent;
    }

    private static boolean isSpent(ObjectId id, Directive hint, Alignment alignment) {
        Schema current = alignment.current();
        if (hint instanceof Directive.RenamedFrom) {
            // An index or a member that only follows its parent is in the renames too, and then waits with it.
            return current.hasObjectOrAttribute(id)
                    && !alignment.renames().objects().containsValue(id);
        } else if (hint instanceof Directive.ValueRenamedFrom renamed) {
            return current.get(id) instanceof EnumType type
                    && type.values().contains(renamed.value())
                    && !alignment
                            .renames()
                            .enumValues()
                            .getOrDefault(type.name(), Map.of())
                            .containsValue(renamed.value());
        } else if (current.get(id) instanceof Column column
                && alignment.declared().schema().get(id) instanceof Column wanted) {
            return hint instanceof Directive.Backfill
                    ? column.notNull()
                    : (hint instanceof Directive.RetypeUsing || hint instanceof Directive.RetypeFrom)
                            && column.type().equals(wanted.type());
        }
        return false;
    }
}
