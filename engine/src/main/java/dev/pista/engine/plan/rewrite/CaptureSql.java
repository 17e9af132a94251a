package dev.pista.engine.plan.rewrite;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.ddl.TableDdl;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Ties the helpers to the old table: from here on, each change to it is noted. */
public final class CaptureSql {
    /** The helpers run the owner's expressions, so they get no more rights than the owner, and nobody else gets any. */
    private static final String HAND_OVER = """
            DECLARE
              pista_owner regrole := (SELECT relowner FROM pg_class WHERE oid = %2$s::regclass);
              pista_statement text;
            BEGIN
              FOR pista_statement IN
                WITH helper (rank, kind, name, owner, acl) AS (
                  SELECT 1, 'SCHEMA', nspname::text, nspowner, nspacl FROM pg_namespace WHERE nspname = '%1$s'
                  UNION ALL SELECT CASE relkind WHEN 'S' THEN 3 ELSE 2 END, 'TABLE', oid::regclass::text, relowner, relacl
                    FROM pg_class WHERE relnamespace = '%1$s'::regnamespace AND relkind IN ('r', 'p', 'S')
                  UNION ALL SELECT 4, 'FUNCTION', oid::regprocedure::text, proowner, NULL
                    FROM pg_proc WHERE pronamespace = '%1$s'::regnamespace)
                SELECT statement FROM (
                  SELECT DISTINCT 0, format('REVOKE ALL ON %%s %%s FROM %%s', kind, name,
                                            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
                    FROM helper, aclexplode(acl) WHERE grantee <> owner
                  UNION ALL SELECT rank, format('ALTER %%s %%s OWNER TO %%s', kind, name, pista_owner)
                    FROM helper WHERE owner <> pista_owner) found (rank, statement) ORDER BY rank
              LOOP
                EXECUTE pista_statement;
              END LOOP;
            END;""";

    /** What the plan does not know of would be lost with the old table. */
    private static final String AS_PLANNED = """
            DECLARE
              pista_unknown text := (
                SELECT min(kind || ' ' || quote_ident(name)) FROM %1$s.family() f (relation), LATERAL (
                  SELECT 'column', attname FROM pg_attribute WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped
                  UNION ALL SELECT 'partition', relname FROM pg_class WHERE oid = relation
                  UNION ALL SELECT 'index', relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = relation
                  UNION ALL SELECT 'constraint', conname FROM pg_constraint
                    WHERE conrelid = relation AND contype IN ('c', 'f') AND conparentid = 0
                  UNION ALL SELECT 'trigger', tgname FROM pg_trigger
                    WHERE tgrelid = relation AND NOT tgisinternal AND NOT starts_with(tgname, '%5$s')
                  UNION ALL SELECT 'rule', rulename FROM pg_rewrite WHERE ev_class = relation
                  UNION ALL SELECT 'policy', polname FROM pg_policy WHERE polrelid = relation) part (kind, name)
                WHERE name <> ALL (ARRAY[%3$s]::name[]));
            BEGIN
              IF pista_unknown IS NOT NULL OR NOT (%4$s) THEN
                RAISE EXCEPTION USING ERRCODE = '%6$s', HINT = 'Plan again.', MESSAGE = %2$s
                  || ' has changed since this step was planned' || coalesce(': it has gained ' || pista_unknown, '');
              END IF;
              UPDATE %1$s.pista_state SET definition = %1$s.definition();
            END;""";

    private final Shadow shadow;
    private final String schema;
    private final String asPlanned;

    /**
     * Writes it for a table as the plan knows it.
     *
     * @param names those of the table's partitions, columns and members
     * @param conditions what else must hold of its definition
     */
    public CaptureSql(Shadow shadow, Collection<String> names, List<String> conditions) {
        this.shadow = shadow;
        schema = shadow.helpers().schema();
        asPlanned = AS_PLANNED.formatted(
                schema,
                literal("table " + shadow.name()),
                names.stream().map(Quoting::literal).collect(joining(", ")),
                conditions.isEmpty() ? "true" : String.join("\n    AND ", conditions),
                UnfinishedRewrite.TRIGGER_PREFIX,
                Helpers.FAILED);
    }

    /** Every row that the triggers do not see is in the pages that the table has by now. */
    public String start() {
        List<String> statements = new ArrayList<>(List.of(
                "IF (SELECT definition IS NULL FROM " + schema + ".pista_state) THEN",
                HAND_OVER.formatted(schema, literal(shadow.name().sql())),
                "LOCK TABLE " + shadow.name() + " IN SHARE ROW EXCLUSIVE MODE;"));
        for (Table leaf : shadow.leaves()) {
            statements.addAll(trigger(leaf.name(), "rows", "INSERT OR UPDATE OR DELETE", "ROW"));
            statements.addAll(trigger(leaf.name(), "truncate", "TRUNCATE", "STATEMENT"));
        }
        statements.add("""
                INSERT INTO %1$s.pista_progress
                SELECT oid, pg_relation_filenode(oid), 0, pg_relation_size(oid) / current_setting('block_size')::integer + 1, 0
                FROM pg_class WHERE oid IN (SELECT %1$s.family()) AND relkind = 'r';
                END IF;""".formatted(schema));
        statements.add(asPlanned);
        return Blocks.of(statements);
    }

    /** For a rewrite that an earlier apply has started. */
    public String resume() {
        return Blocks.of(List.of(asPlanned));
    }

    /** It fires under {@code session_replication_role = replica} too. */
    private List<String> trigger(Name table, String suffix, String events, String level) {
        String name = quote(UnfinishedRewrite.TRIGGER_PREFIX + "_" + suffix);
        return List.of(
                "CREATE TRIGGER " + name + " AFTER " + events + " ON " + table + " FOR EACH " + level
                        + " EXECUTE FUNCTION " + schema + ".capture();",
                TableDdl.alter(table, false, "ENABLE ALWAYS TRIGGER " + name));
    }
}
