-- Fails if a row of the old table can have changed or moved without a trigger's notice. The lock keeps that true.
DECLARE
  pista_problem text;
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE EXCEPTION 'an online rewrite needs READ COMMITTED' USING HINT = 'Set default_transaction_isolation.';
  END IF;
  -- The backend of an apply that was cut off may still be at work.
  LOCK TABLE {schema}.pista_state IN SHARE UPDATE EXCLUSIVE MODE;
  LOCK TABLE {source} IN ACCESS SHARE MODE;
  pista_problem := CASE
    WHEN NOT EXISTS (SELECT FROM {schema}.pista_progress) THEN 'a crash has emptied the unlogged tables'
    WHEN ARRAY(SELECT oid FROM pg_class WHERE oid IN (SELECT {schema}.family()) AND relkind <> 'p' ORDER BY 1)
      <> ARRAY(SELECT relation FROM {schema}.pista_progress ORDER BY 1) THEN 'it has gained or lost a partition'
    WHEN EXISTS (SELECT FROM {schema}.pista_progress WHERE 2 <> (SELECT count(*) FROM pg_trigger
      WHERE tgrelid = relation AND tgfoid = '{schema}.capture'::regproc AND tgenabled = 'A'))
      THEN 'the triggers that note its changes were disabled or dropped'
    -- A key survives VACUUM FULL, and an address does not. TRUNCATE also gives a new file, but says so.
    WHEN EXISTS (SELECT FROM {schema}.pista_progress WHERE CASE
      WHEN ({by_address} OR next_page < pages) AND pg_relation_filenode(relation) <> file
      THEN NOT EXISTS (SELECT FROM {schema}.pista_changes WHERE emptied_file = pg_relation_filenode(relation)) END)
      THEN 'VACUUM FULL, CLUSTER or the like has moved its rows' END;
  IF pista_problem IS NOT NULL THEN
    RAISE EXCEPTION USING ERRCODE = '{failed}', HINT = 'Apply again to start a new copy.',
      MESSAGE = 'the copy of ' || {source_text} || ' cannot go on: ' || pista_problem;
  END IF;
END
