-- Looks among the noted rows for the one that has made a statement fail. The caller fails either way.
DECLARE
  pista_row record;
BEGIN
  DELETE FROM {target} AS pista_n USING {schema}.pista_changes pista_c WHERE {target_is_changed};
  FOR pista_row IN SELECT DISTINCT {alias}.tableoid, {alias}.ctid
    FROM {source} AS {alias} JOIN {schema}.pista_changes pista_c ON {source_is_changed}
  LOOP
    PERFORM {schema}.try_row(pista_row.tableoid, pista_row.ctid);
  END LOOP;
END
