-- Takes one step towards a state in which every snapshot sees the same rows in both tables: clients mirror their
-- changes, no change is left to copy, and the snapshots from before the last copy are gone.
DECLARE
  pista_now record;
  pista_backlog numeric;
  pista_timeout interval := current_setting('lock_timeout');
BEGIN
  LOCK TABLE {schema}.pista_state IN SHARE UPDATE EXCLUSIVE MODE;
  SELECT * INTO pista_now FROM {schema}.pista_state;
  pista_backlog := {schema}.backlog();
  IF (SELECT last_value = 0 FROM {schema}.pista_mirroring) THEN
    IF pista_backlog > 0.5 THEN
      PERFORM {schema}.drain(indexed => true);
      RETURN false;
    END IF;
  ELSIF pista_now.older IS NULL THEN
    UPDATE {schema}.pista_state SET older = ARRAY(SELECT transaction FROM {schema}.snapshots());
    RETURN false;
  ELSIF EXISTS (SELECT FROM {schema}.snapshots() WHERE transaction = ANY (pista_now.older)) THEN
    PERFORM pg_sleep(0.05);
    RETURN false;
  -- Some changes can never be mirrored with certainty, so after a few rounds the swap copies the rest.
  ELSIF pista_backlog = 0 OR (pista_now.rounds >= 3 AND pista_backlog <= 1) THEN
    UPDATE {schema}.pista_state SET rounds = 0;
    RETURN true;
  END IF;

  -- Autovacuum yields only to a wait that outlasts deadlock_timeout, and no client queues behind this one.
  IF pista_timeout > '0' THEN
    PERFORM set_config('lock_timeout', (extract(epoch FROM greatest(pista_timeout,
      current_setting('deadlock_timeout')::interval + '2s')) * 1000)::bigint::text, true);
  END IF;
  LOCK TABLE {source} IN SHARE UPDATE EXCLUSIVE MODE;
  PERFORM set_config('lock_timeout', (extract(epoch FROM pista_timeout) * 1000)::bigint::text, true);
  LOCK TABLE {source} IN SHARE MODE;
  IF {schema}.backlog() > 1 THEN
    PERFORM setval('{schema}.pista_mirroring', 0);
  ELSE
    PERFORM {schema}.drain(indexed => true);
    PERFORM setval('{schema}.pista_mirroring', 1);
    UPDATE {schema}.pista_state SET rounds = rounds + 1;
  END IF;
  RETURN false;
END
