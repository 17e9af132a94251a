package dev.pista.engine.source.draft;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.GeneratedNames;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TableMember;
import java.util.List;
import java.util.Set;

/** Chooses the names of what statements leave unnamed, as PostgreSQL does. */
public final class MemberNames {
    private MemberNames() {}

    /** For an index, a sequence or another relation that belongs to a table. */
    public static String relation(SchemaDraft draft, Name table, List<String> parts, String suffix) {
        return GeneratedNames.free(
                table.name(),
                String.join("_", parts),
                suffix,
                name -> draft.names().hasRelation(table.sibling(name)));
    }

    /** No constraint in the schema may have the name, though only those of one table must differ. */
    public static String constraint(
            SchemaDraft draft, Name parent, List<String> parts, String suffix, Set<String> reserved) {
        boolean indexed = !suffix.equals("check") && !suffix.equals("fkey");
        return GeneratedNames.free(
                parent.name(),
                String.join("_", parts),
                suffix,
                name -> reserved.contains(name)
                        || draft.names().hasConstraint(parent.sibling(name))
                        || (indexed && draft.names().hasRelation(parent.sibling(name))));
    }

    public static String statistics(SchemaDraft draft, Name table, List<Expression> keys) {
        String parts = keys.stream().map(key -> key.asColumn().orElse("expr")).collect(joining("_"));
        return GeneratedNames.free(
                table.name(),
                parts,
                "stat",
                name -> draft.find(ObjectId.of(Kind.STATISTICS, table.sibling(name))) != null);
    }

    /** For another table's copy of an index or key. */
    static String copy(SchemaDraft draft, TableMember indexed, Name table) {
        return Indexes.generatedName(
                indexed,
                table,
                name -> draft.names().hasRelation(table.sibling(name))
                        || (indexed instanceof Constraint && draft.names().hasConstraint(table.sibling(name))));
    }
}
