-- One line for each fact about a database's schema, in the server's own words. It shares nothing with the catalog
-- reader, so that a fact which the reader misses still shows here. Left out: the order of columns, options and roles,
-- the names of NOT NULL constraints, and the privileges on a range type's constructors, which pg_dump omits too.
-- The test replaces the names of owned sequences.
WITH member AS (SELECT classid, objid FROM pg_depend WHERE deptype = 'e'),
rel AS (
  SELECT c.*, c.oid::regclass::text AS name FROM pg_class c
  WHERE c.oid >= 16384 AND c.relnamespace::regnamespace::text !~ '^pg_'
    AND ('pg_class'::regclass, c.oid) NOT IN (SELECT * FROM member)),
object AS (
  SELECT class::regclass::oid AS classid, oid, facts FROM (
    SELECT 'pg_namespace', oid, concat_ws(' ', nspowner::regrole) FROM pg_namespace WHERE nspname !~ '^pg_'
    UNION ALL
    SELECT 'pg_extension', oid, concat_ws(' ', extnamespace::regnamespace, extversion) FROM pg_extension
    UNION ALL
    SELECT 'pg_class', oid, concat_ws(' ', relkind, relpersistence, relowner::regrole,
        ARRAY(SELECT unnest(reloptions) ORDER BY 1),
        ARRAY(SELECT unnest(t.reloptions) FROM pg_class t WHERE t.oid = rel.reltoastrelid ORDER BY 1),
        (SELECT spcname FROM pg_tablespace WHERE oid = reltablespace), (SELECT amname FROM pg_am WHERE oid = relam),
        'row security', relrowsecurity, relforcerowsecurity, 'replica identity', relreplident, nullif(reloftype, 0)::regtype,
        'parents', ARRAY(SELECT inhparent::regclass FROM pg_inherits WHERE inhrelid = rel.oid ORDER BY inhseqno),
        pg_get_expr(relpartbound, oid), CASE WHEN relkind = 'p' THEN pg_get_partkeydef(oid) END,
        CASE WHEN relkind IN ('v', 'm') THEN pg_get_viewdef(oid) END,
        (SELECT concat_ws(' ', pg_get_indexdef(indexrelid), indisvalid, indisclustered, indisreplident)
         FROM pg_index WHERE indexrelid = rel.oid),
        (SELECT concat_ws(' ', seqtypid::regtype, seqstart, seqincrement, seqmin, seqmax, seqcache, seqcycle)
         FROM pg_sequence WHERE seqrelid = rel.oid),
        (SELECT concat_ws(' ', srvname, ARRAY(SELECT unnest(ftoptions) ORDER BY 1))
         FROM pg_foreign_table JOIN pg_foreign_server s ON s.oid = ftserver WHERE ftrelid = rel.oid))
    FROM rel
    UNION ALL
    SELECT 'pg_constraint', oid, concat_ws(' ', pg_get_constraintdef(oid), conislocal)
    FROM pg_constraint WHERE contype <> 'n' AND NOT (contype = 'f' AND conparentid <> 0)
    UNION ALL
    SELECT 'pg_type', oid, concat_ws(' ', typtype, typowner::regrole, format_type(nullif(typbasetype, 0), typtypmod), typnotnull,
        pg_get_expr(typdefaultbin, 0), nullif(typcollation, 0)::regcollation,
        ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder),
        (SELECT concat_ws(' ', rngsubtype::regtype, rngmultitypid::regtype, rngcollation::regcollation, rngsubdiff,
                          (SELECT opcname FROM pg_opclass WHERE oid = rngsubopc))
         FROM pg_range WHERE rngtypid = t.oid))
    FROM pg_type t WHERE typtype IN ('d', 'e', 'r') OR typrelid IN (SELECT oid FROM rel WHERE relkind = 'c')
    UNION ALL
    SELECT 'pg_proc', oid, concat_ws(' ', proowner::regrole,
        CASE WHEN prokind <> 'a' THEN pg_get_functiondef(oid)
             ELSE (SELECT concat_ws(' ', proparallel, aggtranstype::regtype, aggmtranstype::regtype, aggsortop::regoperator,
                                    to_jsonb(a) - '{aggtranstype,aggmtranstype,aggsortop}'::text[])
                   FROM pg_aggregate a WHERE aggfnoid = p.oid) END)
    FROM pg_proc p WHERE oid >= 16384
    UNION ALL
    SELECT 'pg_trigger', oid, concat_ws(' ', pg_get_triggerdef(oid), tgenabled) FROM pg_trigger
    WHERE NOT tgisinternal OR tgparentid <> 0 AND tgconstraint = 0
    UNION ALL
    SELECT 'pg_rewrite', oid, concat_ws(' ', pg_get_ruledef(oid), ev_enabled) FROM pg_rewrite
    WHERE oid >= 16384 AND rulename <> '_RETURN'
    UNION ALL
    SELECT 'pg_policy', oid, concat_ws(' ', polcmd, polpermissive, ARRAY(SELECT unnest(polroles)::regrole::text ORDER BY 1),
        'using', pg_get_expr(polqual, polrelid), 'check', pg_get_expr(polwithcheck, polrelid))
    FROM pg_policy
    UNION ALL
    SELECT 'pg_statistic_ext', oid, concat_ws(' ', pg_get_statisticsobjdef(oid), nullif(stxstattarget, -1)) FROM pg_statistic_ext
    UNION ALL
    SELECT 'pg_collation', oid, (to_jsonb(c) - '{oid,collnamespace,collowner}'::text[])::text FROM pg_collation c WHERE oid >= 16384
    UNION ALL
    SELECT 'pg_operator', oid, concat_ws(' ', oprcode, oprcom::regoperator, oprnegate::regoperator, oprrest, oprjoin, oprcanhash, oprcanmerge)
    FROM pg_operator WHERE oid >= 16384
    UNION ALL
    SELECT 'pg_opclass', oid, concat_ws(' ', opcintype::regtype, opcdefault, opckeytype::regtype) FROM pg_opclass
    UNION ALL
    SELECT 'pg_opfamily', oid, concat_ws(' ',
        ARRAY(SELECT concat_ws(' ', amopstrategy, amopopr::regoperator) FROM pg_amop WHERE amopfamily = f.oid ORDER BY 1),
        ARRAY(SELECT concat_ws(' ', amprocnum, amproc::regprocedure) FROM pg_amproc WHERE amprocfamily = f.oid ORDER BY 1))
    FROM pg_opfamily f WHERE oid >= 16384
    UNION ALL
    SELECT 'pg_cast', oid, concat_ws(' ', castfunc::regprocedure, castcontext, castmethod) FROM pg_cast
    UNION ALL
    SELECT 'pg_ts_dict', oid, concat_ws(' ', (SELECT tmplname FROM pg_ts_template WHERE oid = dicttemplate), dictinitoption) FROM pg_ts_dict
    UNION ALL
    SELECT 'pg_ts_config', oid, ARRAY(SELECT concat_ws(' ', maptokentype, mapdict::regdictionary) FROM pg_ts_config_map
                                      WHERE mapcfg = c.oid ORDER BY maptokentype, mapseqno)::text
    FROM pg_ts_config c WHERE oid >= 16384
    UNION ALL
    SELECT 'pg_event_trigger', oid, concat_ws(' ', evtevent, evtfoid::regproc, evtenabled, evttags) FROM pg_event_trigger
    UNION ALL
    SELECT 'pg_publication', oid, concat_ws(' ', to_jsonb(p) - '{oid,pubowner}'::text[],
        ARRAY(SELECT (t - 'attnames')::text || ARRAY(SELECT jsonb_array_elements_text(nullif(t -> 'attnames', 'null')) ORDER BY 1)::text
            FROM pg_publication_tables published, to_jsonb(published) t WHERE published.pubname = p.pubname ORDER BY 1))
    FROM pg_publication p
    UNION ALL
    SELECT 'pg_foreign_data_wrapper', oid, concat_ws(' ', fdwhandler::regproc, fdwvalidator::regproc, ARRAY(SELECT unnest(fdwoptions) ORDER BY 1))
    FROM pg_foreign_data_wrapper
    UNION ALL
    SELECT 'pg_foreign_server', oid, concat_ws(' ', srvtype, srvversion, ARRAY(SELECT unnest(srvoptions) ORDER BY 1)) FROM pg_foreign_server
    UNION ALL
    SELECT 'pg_default_acl', oid, ARRAY(SELECT unnest(defaclacl)::text ORDER BY 1)::text FROM pg_default_acl
  ) AS found (class, oid, facts)
  WHERE (oid >= 16384 OR oid = to_regnamespace('public')) AND (class::regclass::oid, oid) NOT IN (SELECT * FROM member))
SELECT concat_ws(' ', type, identity || ':', facts) FROM object, pg_identify_object(classid, oid, 0)
UNION ALL
SELECT concat_ws(' ', 'column', rel.name || '.' || attname || ':', format_type(atttypid, atttypmod), nullif(attcollation, 0)::regcollation,
    'not null', attnotnull, attidentity, attgenerated, pg_get_expr(adbin, adrelid), 'local', attislocal,
    attstorage, attcompression, nullif(attstattarget, -1), attoptions, ARRAY(SELECT unnest(attfdwoptions) ORDER BY 1),
    ARRAY(SELECT unnest(attacl)::text ORDER BY 1))
FROM rel JOIN pg_attribute ON attrelid = rel.oid AND attnum > 0 AND NOT attisdropped
LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
WHERE relkind NOT IN ('i', 'I', 'S')
UNION ALL
SELECT concat_ws(' ', 'comment on', type, identity || ':', description)
FROM pg_description, pg_identify_object(classoid, objoid, objsubid)
WHERE (classoid, objoid) IN (SELECT classid, oid FROM object) AND objoid >= 16384
UNION ALL
SELECT concat_ws(' ', 'grants on', name || ':', ARRAY(SELECT unnest(acl)::text ORDER BY 1)) FROM (
  SELECT name, coalesce(relacl, acldefault(CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relowner))
  FROM rel WHERE relkind NOT IN ('i', 'I', 'c')
  UNION ALL
  SELECT oid::regprocedure::text, coalesce(proacl, acldefault('f', proowner)) FROM pg_proc
  WHERE oid IN (SELECT oid FROM object WHERE classid = 'pg_proc'::regclass)
    AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_proc'::regclass, pg_proc.oid, 'i'))
  UNION ALL
  SELECT oid::regtype::text, coalesce(typacl, acldefault('T', typowner)) FROM pg_type
  WHERE oid IN (SELECT oid FROM object WHERE classid = 'pg_type'::regclass)
  UNION ALL
  SELECT nspname, coalesce(nspacl, acldefault('n', nspowner)) FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema)'
) AS privileges (name, acl)
