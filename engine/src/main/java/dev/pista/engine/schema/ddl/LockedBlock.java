package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.List;

/** A {@code DO} block that locks a table and then looks at it, so that what it finds holds until the commit. */
public final class LockedBlock {
    private final Name table;
    private final List<String> variables = new ArrayList<>();
    private final List<String> lines = new ArrayList<>();

    public LockedBlock(Name table) {
        this.table = table;
        // LOCK TABLE needs a privilege that the owner of an append-only table has given up. ALTER TABLE does not.
        lines.add("IF has_table_privilege(" + literal(table.sql()) + ", 'UPDATE, DELETE, TRUNCATE')");
        lines.add("  THEN LOCK TABLE " + table + " IN ACCESS EXCLUSIVE MODE;");
        lines.add("  ELSE ALTER TABLE " + table + " DROP CONSTRAINT IF EXISTS pista_only_locks;");
        lines.add("END IF;");
    }

    public LockedBlock declare(String variable) {
        variables.add(variable);
        return this;
    }

    /**
     * Adds a statement that must see every row.
     *
     * @param forced whether the table may force row security on its owner. That is then lifted for this statement,
     *     which no client can notice under the lock
     */
    public LockedBlock readingAllRows(boolean forced, String statement) {
        if (!forced) {
            lines.add(statement);
            return this;
        }
        variables.add("pista_forced boolean := row_security_active(" + literal(table.sql()) + "::regclass)");
        lines.add("IF pista_forced THEN ALTER TABLE " + table + " NO FORCE ROW LEVEL SECURITY; END IF;");
        lines.add(statement);
        lines.add("IF pista_forced THEN ALTER TABLE " + table + " FORCE ROW LEVEL SECURITY; END IF;");
        return this;
    }

    /** Lets the owner see every row from here on, for a table that is about to be dropped. */
    public LockedBlock liftingRowSecurity() {
        String active = "row_security_active(" + literal(table.sql()) + "::regclass)";
        lines.add("IF " + active + " THEN ALTER TABLE " + table + " NO FORCE ROW LEVEL SECURITY; END IF;");
        return this;
    }

    /** The message is an expression, and the hint is plain text. */
    public LockedBlock failIf(String condition, String message, String hint) {
        lines.add("IF " + condition + " THEN");
        lines.add("  RAISE EXCEPTION USING MESSAGE = " + message + ",");
        lines.add("    HINT = " + literal(hint) + ";");
        lines.add("END IF;");
        return this;
    }

    /** Puts words in front of the server's message when a value cannot be read. Nothing may be added afterwards. */
    public LockedBlock explainingBadValues(String words) {
        lines.add("EXCEPTION WHEN data_exception THEN");
        lines.add("  RAISE EXCEPTION USING ERRCODE = SQLSTATE, MESSAGE = " + literal(words) + " || SQLERRM;");
        return this;
    }

    public String sql() {
        String declarations = variables.stream()
                .map(variable -> "DECLARE " + variable + ";\n")
                .collect(joining());
        return "DO " + Quoting.dollarQuoted("\n" + declarations + "BEGIN\n  " + String.join("\n  ", lines) + "\nEND\n")
                + ";";
    }
}
