package dev.pista.engine.source.draft;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Names the constraints of tables and adds them to a draft. */
public final class Constraints {
    private Constraints() {}

    /** The constraints of one statement. A mistake in one does not keep the others out. */
    public static void addAll(SchemaDraft draft, List<ConstraintSpec> specs) {
        Set<String> reserved = new HashSet<>();
        specs.forEach(spec -> reserved.add(spec.constraint().name()));
        for (ConstraintSpec spec : specs) {
            try {
                add(draft, spec, false, reserved);
            } catch (Mistake mistake) {
                draft.error(mistake.spanOr(spec.mark().span()), mistake.getMessage());
            }
        }
    }

    public static void add(SchemaDraft draft, ConstraintSpec spec, boolean only, Set<String> reserved) {
        Constraint written = spec.constraint();
        Table table = draft.tables().require(written.table());
        if (spec.usingIndex() != null) {
            UsingIndex.add(draft, spec, spec.usingIndex());
            return;
        }
        boolean unnamed = written.name().isEmpty();
        boolean primary = written.body() instanceof Constraint.Key key && key.primary();
        if (primary) {
            requireNoPrimaryKey(draft, written);
        }
        Constraint constraint = unnamed ? named(written, generatedName(draft, spec, table, reserved)) : written;
        if (unnamed) {
            draft.add(constraint, spec.mark(), true);
        } else if (!draft.partitionIndexes().declaresCopy(constraint, spec.mark())) {
            draft.declare(constraint, spec.mark(), OnClash.FAIL);
        }
        draft.usesColumns(constraint.id(), table.name(), spec.columns());
        if (primary) {
            setNotNull(draft, constraint, only);
        }
        if (constraint.body() instanceof Constraint.Indexed && table.isPartitioned() && !only) {
            draft.partitionIndexes().copyToPartitions(constraint, spec.mark());
        }
    }

    static void setNotNull(SchemaDraft draft, Constraint primaryKey, boolean only) {
        for (String column : ((Constraint.Key) primaryKey.body()).columns()) {
            draft.tables().changeIfPresent(primaryKey.table(), only, column, before -> before.withNotNull(true));
        }
    }

    static @Nullable Constraint primaryKey(List<TableMember> members) {
        for (TableMember member : members) {
            if (member instanceof Constraint constraint
                    && constraint.body() instanceof Constraint.Key key
                    && key.primary()) {
                return constraint;
            }
        }
        return null;
    }

    static void requireNoPrimaryKey(SchemaDraft draft, Constraint wanted) {
        Constraint other = primaryKey(draft.members(wanted.table()));
        if (other != null && draft.partitionIndexes().isImplied(other)) {
            if (!other.name().equals(wanted.name())) {
                draft.remove(other.id());
            }
        } else if (other != null && !other.name().equals(wanted.name())) {
            throw new Mistake("table " + wanted.table() + " already has the primary key " + quote(other.name()));
        }
    }

    private static String generatedName(SchemaDraft draft, ConstraintSpec spec, Table table, Set<String> reserved) {
        Constraint.Body body = spec.constraint().body();
        List<String> parts = spec.nameParts();
        String suffix;
        if (body instanceof Constraint.Check) {
            parts = spec.columns().size() == 1 ? spec.columns() : List.of();
            suffix = "check";
        } else if (body instanceof Constraint.Key key) {
            parts = key.primary() ? List.of() : parts;
            suffix = key.primary() ? "pkey" : "key";
        } else {
            suffix = body instanceof Constraint.ForeignKey ? "fkey" : "excl";
        }
        return MemberNames.constraint(draft, table.name(), parts, suffix, reserved);
    }

    public static Constraint named(Constraint constraint, String name) {
        return new Constraint(
                constraint.table(),
                name,
                constraint.body(),
                constraint.deferral(),
                constraint.valid(),
                constraint.enforced());
    }
}
