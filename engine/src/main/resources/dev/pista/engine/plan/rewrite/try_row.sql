-- Copies one row of a statement that has failed, and names the row if it is the cause.
DECLARE
  pista_detail text;
  pista_hint text;
BEGIN
  {insert}{source} AS {alias} WHERE tableoid = pista_relation AND ctid = pista_place;
EXCEPTION
  WHEN lock_not_available OR transaction_rollback OR insufficient_resources OR system_error THEN RAISE;
  WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS pista_detail = PG_EXCEPTION_DETAIL, pista_hint = PG_EXCEPTION_HINT;
    RAISE EXCEPTION USING ERRCODE = '{failed}',
      MESSAGE = 'cannot rewrite ' || {source_text} || ', because of the row '
        || (SELECT {row_name} FROM {source} AS {alias} WHERE tableoid = pista_relation AND ctid = pista_place)
        || ': ' || SQLERRM || CASE WHEN SQLSTATE IN ('23505', '23P01') THEN '. ' || pista_detail ELSE '' END,
      HINT = coalesce(nullif(pista_hint, ''), 'Correct such rows, and apply again.');
END
