-- How much a drain would have to do, as a share of what it can do under a lock. Counting stops beyond that.
DECLARE
  pista_now record;
BEGIN
  SELECT * INTO pista_now FROM {schema}.pista_state;
  RETURN (SELECT coalesce(sum(CASE WHEN emptied_file IS NULL OR NOT {partitioned} THEN 1 ELSE
      1 + (SELECT count(*) FROM (SELECT FROM {target} LIMIT pista_now.affordable) kept) END), 0) / pista_now.affordable
    FROM (SELECT emptied_file FROM {schema}.pista_changes WHERE xid >= pista_now.horizon
      LIMIT pista_now.affordable + 1) noted);
END
