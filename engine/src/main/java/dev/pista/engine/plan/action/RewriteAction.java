package dev.pista.engine.plan.action;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.text.Quoting;
import java.util.List;

/** The statements of an online rewrite. Most call a helper function, so their text is made with those functions. */
public sealed interface RewriteAction extends Action {
    /** The table that is rewritten, with its partitions. */
    Name table();

    @Override
    default ObjectId subject() {
        return ObjectId.of(Kind.TABLE, table());
    }

    /** Touches nothing but the helpers, which no query names. */
    record OnHelpers(@Override Name table, @Override String sql) implements RewriteAction {}

    /** Creates the triggers that note each change. */
    record Capture(@Override Name table, @Override String sql) implements RewriteAction {}

    /**
     * Copies the rows.
     *
     * @param replaced the statements of the plain plan whose work it does
     */
    record CopyRows(@Override Name table, @Override String sql, List<Action> replaced) implements RewriteAction {
        @Override
        public List<Action> parts() {
            return replaced;
        }
    }

    /** Reads the old table, to compare it with the new one. */
    record Compare(@Override Name table, @Override String sql) implements RewriteAction {}

    /** Blocks writes for as long as it takes to copy the last few changed rows. */
    record CatchUp(@Override Name table, @Override String sql) implements RewriteAction {}

    /** Locks a view ahead of its tables, as a query does. No view can have this option, but resetting it takes the lock. */
    record LockView(@Override Name table, Name view) implements RewriteAction {
        @Override
        public String sql() {
            return "ALTER VIEW " + view + " RESET (user_catalog_table);";
        }
    }

    /** Locks the old table for the swap, and makes sure that the new one is complete. */
    record Seal(@Override Name table, @Override String sql) implements RewriteAction {}

    /**
     * Moves the old table out of its schema, and the new one in.
     *
     * @param tables the new table and its partitions, parents first
     * @param members the indexes, keys and checks that they arrive with
     */
    record Exchange(@Override Name table, @Override String sql, List<Table> tables, List<TableMember> members)
            implements RewriteAction {}

    /** Drops the helpers of an unfinished rewrite. Clients lock the table before the helpers, and so does this. */
    record Abandon(@Override Name table, String schema) implements RewriteAction {
        @Override
        public String sql() {
            return "DO "
                    + Quoting.dollarQuoted(
                            " BEGIN LOCK TABLE " + table + "; DROP SCHEMA " + quote(schema) + " CASCADE; END ")
                    + ";";
        }
    }

    /** Drops helpers that no trigger ties to a table. */
    record Discard(String schema) implements RewriteAction {
        @Override
        public Name table() {
            return new Name(schema, "");
        }

        @Override
        public ObjectId subject() {
            return ObjectId.global(Kind.SCHEMA, schema);
        }

        @Override
        public String sql() {
            return "DROP SCHEMA " + quote(schema) + " CASCADE;";
        }
    }
}
