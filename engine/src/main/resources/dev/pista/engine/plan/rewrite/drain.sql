-- Copies the rows of all noted keys again, in one statement. The new table then holds the old one's rows as of one
-- snapshot, so its unique indexes never meet a mix of two states. While clients mirror, the caller must lock them out.
DECLARE
  pista_mirroring boolean;
  pista_horizon xid8;
  pista_next xid8 := pg_snapshot_xmin(pg_current_snapshot());
  pista_started timestamptz := clock_timestamp();
  pista_keys bigint;
BEGIN
  PERFORM {schema}.require_intact();
  SELECT last_value = 1, horizon INTO pista_mirroring, pista_horizon FROM {schema}.pista_mirroring, {schema}.pista_state;
  IF (pista_mirroring AND NOT indexed) OR NOT EXISTS (SELECT FROM {schema}.pista_changes WHERE xid >= pista_horizon) THEN
    RETURN;
  END IF;
  IF NOT indexed THEN
    SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on; SET LOCAL enable_nestloop = off;
  END IF;
  IF EXISTS (SELECT FROM {schema}.pista_changes WHERE xid >= pista_horizon AND emptied_file IS NOT NULL) THEN
    UPDATE {schema}.pista_progress SET file = pg_relation_filenode(relation) WHERE pg_relation_filenode(relation)
      IN (SELECT emptied_file FROM {schema}.pista_changes WHERE xid >= pista_horizon);
    -- Each row that an emptied table has now was noted afterwards.
    IF {partitioned} THEN
      DELETE FROM {target} AS pista_n WHERE NOT EXISTS (SELECT FROM {source} AS {alias} WHERE {target_is_source});
    ELSE
      TRUNCATE {target};
    END IF;
  END IF;
  BEGIN
    SET CONSTRAINTS ALL IMMEDIATE;
    -- The condition on the count makes the DELETE run before the INSERT.
    WITH pista_taken AS (DELETE FROM {schema}.pista_changes WHERE xid >= pista_horizon RETURNING {keys}),
    pista_stale AS MATERIALIZED (SELECT * FROM (SELECT DISTINCT * FROM pista_taken) pista_c WHERE CASE WHEN pista_mirroring
      THEN (SELECT count(*) = 1 AND bool_and({in_step_with_source})
        FROM {target} AS pista_n WHERE {target_is_changed}) IS NOT TRUE ELSE true END),
    pista_gone AS (DELETE FROM {target} AS pista_n USING pista_stale pista_c WHERE {target_is_changed} RETURNING 1),
    pista_made AS ({insert}{source} AS {alias}, pista_stale pista_c
      WHERE {source_is_changed} AND (SELECT count(*) FROM pista_gone) >= 0)
    SELECT count(*) INTO pista_keys FROM pista_taken;
  EXCEPTION WHEN OTHERS THEN
    PERFORM {schema}.try_changes();
    RAISE;
  END;
  UPDATE {schema}.pista_state SET horizon = pista_next, older = NULL, affordable = CASE WHEN indexed AND pista_keys >= 500
    THEN greatest(500, pista_keys * 0.1 / extract(epoch FROM clock_timestamp() - pista_started)) ELSE affordable END;
END
