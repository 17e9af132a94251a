-- Repeats a client's change in the new table, and says whether that is sure to be right. It is, if the new table had
-- exactly the old row, since such changes give the same result in any order. No error may reach the client.
DECLARE
  pista_rows bigint := 0;
BEGIN
  {check_at_once}
  IF pista_operation = 'UPDATE' THEN
    UPDATE {target} AS pista_n SET ({columns}) = (SELECT {select} FROM {new_row})
      WHERE {target_is_old} AND {in_step_with_old};
    GET DIAGNOSTICS pista_rows = ROW_COUNT;
  ELSIF pista_operation = 'DELETE' THEN
    DELETE FROM {target} AS pista_n WHERE {target_is_old} AND {in_step_with_old};
    GET DIAGNOSTICS pista_rows = ROW_COUNT;
  END IF;
  IF pista_rows = 1 THEN
    RETURN true;
  END IF;
  -- This guess is checked later. If it is right, the row is not copied again, which an older snapshot would not see.
  IF pista_operation <> 'INSERT' THEN
    DELETE FROM {target} AS pista_n WHERE {target_is_old};
  END IF;
  IF pista_operation <> 'DELETE' THEN
    {insert}{new_row};
  END IF;
  RETURN pista_operation = 'INSERT';
EXCEPTION WHEN OTHERS THEN
  RETURN false;
END
