-- The trigger on the old table. The switch is a sequence, because every snapshot must see its latest value.
BEGIN
  IF TG_OP = 'TRUNCATE' THEN
    INSERT INTO {schema}.pista_changes (emptied_file) VALUES (pg_relation_filenode(TG_RELID));
    RETURN NULL;
  END IF;
  IF (SELECT last_value = 1 FROM {schema}.pista_mirroring) THEN
    IF {schema}.mirror(TG_OP, TG_RELID, OLD, OLD.ctid, NEW, NEW.ctid) THEN
      RETURN NULL;
    END IF;
  END IF;
  INSERT INTO {schema}.pista_changes ({keys})
    SELECT {old_key} WHERE TG_OP <> 'INSERT' UNION SELECT {new_key} WHERE TG_OP <> 'DELETE';
  RETURN NULL;
END
