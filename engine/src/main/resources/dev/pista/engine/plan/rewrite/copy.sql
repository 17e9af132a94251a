-- Copies the next pages, about 100 ms of work. It locks no row: a row that changes meanwhile is noted, and copied again.
DECLARE
  pista_part record;
  pista_pages integer := (SELECT batch FROM {schema}.pista_state);
  pista_range text;
  pista_started timestamptz;
  pista_rows bigint;
  pista_place tid;
BEGIN
  PERFORM {schema}.require_intact();
  SELECT * INTO pista_part FROM {schema}.pista_progress WHERE next_page < pages ORDER BY relation LIMIT 1 FOR UPDATE;
  IF NOT FOUND THEN
    RETURN true;
  END IF;
  pista_range := pista_part.relation::regclass::text || {alias_text}
    || format(' WHERE ctid >= ''(%s,0)'' AND ctid < ''(%s,0)''', pista_part.next_page, pista_part.next_page + pista_pages);
  pista_started := clock_timestamp();
  BEGIN
    EXECUTE {insert_text} || pista_range;
    GET DIAGNOSTICS pista_rows = ROW_COUNT;
  EXCEPTION WHEN OTHERS THEN
    FOR pista_place IN EXECUTE 'SELECT ctid FROM ONLY ' || pista_range LOOP
      PERFORM {schema}.try_row(pista_part.relation, pista_place);
    END LOOP;
    RAISE;
  END;
  UPDATE {schema}.pista_progress SET next_page = next_page + pista_pages, copied = copied + pista_rows
    WHERE relation = pista_part.relation;
  UPDATE {schema}.pista_state SET batch = greatest(1, least(2 * batch, 4096,
    batch * 0.1 / greatest(0.001, extract(epoch FROM clock_timestamp() - pista_started))));
  RETURN false;
END
