-- Compares the two tables in one snapshot, but for the keys that are still to be copied again.
DECLARE
  pista_key text;
BEGIN
  PERFORM {schema}.require_intact();
  IF (SELECT last_value = 0 FROM {schema}.pista_mirroring) THEN
    PERFORM {schema}.drain(indexed => true);
  END IF;
  SELECT min(ROW({keys})::text) INTO pista_key
    FROM (SELECT {source_key}, {converted} FROM {source} AS {alias}) pista_o ({keys}, pista_row)
    FULL JOIN (SELECT {target_key}, {stored} FROM {target} AS pista_n) pista_n ({keys}, pista_row) USING ({keys}) AS pista_both
    WHERE record_image_eq(pista_o.pista_row, pista_n.pista_row) IS NOT TRUE
      AND NOT EXISTS (SELECT FROM {schema}.pista_changes pista_c WHERE {both_are_changed})
      AND (pista_o.pista_key1 IS NOT NULL OR NOT EXISTS (SELECT FROM {schema}.pista_changes WHERE emptied_file IS NOT NULL));
  IF pista_key IS NOT NULL THEN
    RAISE EXCEPTION USING ERRCODE = '{failed}',
      MESSAGE = 'the copy of ' || {source_text} || ' differs from the table in the row ' || pista_key,
      HINT = 'Something has changed one of the two without firing triggers. Apply again to start a new copy.';
  END IF;
EXCEPTION WHEN data_exception OR integrity_constraint_violation THEN
  PERFORM {schema}.try_changes();
  RAISE;
END
