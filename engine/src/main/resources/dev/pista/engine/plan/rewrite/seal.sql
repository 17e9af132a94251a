-- Locks the old table for the swap, and copies what is left.
BEGIN
  LOCK TABLE {source} IN ACCESS EXCLUSIVE MODE;
  PERFORM {schema}.require_intact();
  IF {schema}.definition() IS DISTINCT FROM (SELECT definition FROM {schema}.pista_state) THEN
    RAISE EXCEPTION USING MESSAGE = 'table ' || {source_text} || ', or something that uses it, was altered during the copy',
      HINT = 'Plan again. The copy is kept if it still fits.';
  END IF;
  IF {schema}.backlog() > 1 OR EXISTS (SELECT FROM {schema}.pista_progress WHERE next_page < pages) THEN
    RAISE EXCEPTION USING ERRCODE = '{behind}', HINT = 'Run the rewrite again. It goes on where it stopped.',
      MESSAGE = 'too many changes to ' || {source_text} || ' are still to be copied';
  END IF;
  PERFORM {schema}.drain(indexed => true);
END
