-- A digest of all that the swap gives to the new table from what the plan knew. A row's xmin changes with any ALTER.
BEGIN
  RETURN (SELECT md5(string_agg(part, ',' ORDER BY part)) FROM {schema}.family() f (relation), LATERAL (
    SELECT (oid, relowner, relacl, reloptions, relrowsecurity, relforcerowsecurity, relreplident, reltablespace)::text
      FROM pg_class WHERE oid = relation
    UNION ALL SELECT (attname, xmin)::text FROM pg_attribute WHERE attrelid = relation AND attnum > 0
    UNION ALL SELECT (oid, xmin)::text FROM pg_trigger WHERE tgrelid = relation
    UNION ALL SELECT (oid, xmin)::text FROM pg_policy WHERE polrelid = relation
    UNION ALL SELECT (oid, xmin)::text FROM pg_constraint WHERE conrelid = relation
    UNION ALL SELECT description FROM pg_description WHERE (objoid, classoid) = (relation, 'pg_class'::regclass)
    UNION ALL SELECT pg_describe_object(classid, objid, objsubid) || coalesce(r.xmin::text, '')
      FROM pg_depend LEFT JOIN pg_rewrite r ON (r.tableoid, r.oid) = (classid, objid)
      WHERE (refclassid, refobjid) = ('pg_class'::regclass, relation) AND deptype <> 'i') parts (part));
END
