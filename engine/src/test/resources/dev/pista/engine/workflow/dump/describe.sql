-- A line for each object, column, comment and dependency, in no words but the server's.
WITH relation AS (SELECT * FROM pg_class WHERE oid >= 16384 AND relnamespace <> 'pg_toast'::regnamespace),
line(text) AS (
    SELECT concat_ws(' ', oid::regclass, relkind, relpersistence, ARRAY(SELECT unnest(reloptions) ORDER BY 1), relowner::regrole,
        ARRAY(SELECT unnest(relacl)::text ORDER BY 1), relrowsecurity, relforcerowsecurity, relreplident, relispopulated,
        pg_get_expr(relpartbound, oid), pg_get_partkeydef(oid), pg_get_viewdef(oid),
        (SELECT reloptions FROM pg_class toast WHERE toast.oid = relation.reltoastrelid))
    FROM relation
    UNION ALL SELECT concat_ws(' ', attrelid::regclass, attname, format_type(atttypid, atttypmod), attcollation::regcollation,
        attnotnull, attidentity, attgenerated, attislocal, attstorage, attcompression, attstattarget, attoptions, attfdwoptions,
        attacl, pg_get_expr(adbin, adrelid))
    FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    WHERE attrelid IN (SELECT oid FROM relation WHERE relkind NOT IN ('i', 'I')) AND attnum > 0
    UNION ALL SELECT concat_ws(' ', pg_get_indexdef(indexrelid), indisvalid, indisclustered, indisreplident)
    FROM pg_index WHERE indrelid IN (SELECT oid FROM relation)
    UNION ALL SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid)) FROM pg_constraint
    WHERE oid >= 16384 AND contype <> 'n' AND NOT (contype = 'f' AND conparentid <> 0) AND coninhcount = 0
    UNION ALL SELECT concat_ws(' ', pg_get_triggerdef(oid), tgenabled) FROM pg_trigger WHERE NOT tgisinternal
    UNION ALL SELECT concat_ws(' ', pg_get_ruledef(oid), ev_enabled) FROM pg_rewrite WHERE oid >= 16384
    UNION ALL SELECT concat_ws(' ', pg_get_statisticsobjdef(oid), stxstattarget) FROM pg_statistic_ext
    UNION ALL SELECT concat_ws(' ', pg_get_functiondef(oid), proacl) FROM pg_proc WHERE oid >= 16384 AND prokind <> 'a'
    UNION ALL SELECT concat_ws(' ', oid::regtype, typtype, format_type(typbasetype, typtypmod), typnotnull, typdefault,
        typcollation::regcollation, typacl, ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder))
    FROM pg_type t WHERE oid >= 16384
    UNION ALL SELECT concat_ws(' ', aggfnoid, aggkind, aggtransfn, aggfinalfn, aggcombinefn, aggmtransfn, aggminvtransfn,
        aggfinalextra, aggfinalmodify, aggsortop::regoperator, aggtransspace, agginitval, aggminitval,
        pg_get_function_arguments(aggfnoid))
    FROM pg_aggregate WHERE aggfnoid::oid >= 16384
    UNION ALL SELECT concat_ws(' ', oid::regoperator, oprcode, oprcom::regoperator, oprnegate::regoperator, oprrest, oprjoin,
        oprcanmerge, oprcanhash)
    FROM pg_operator WHERE oid >= 16384
    UNION ALL SELECT concat_ws(' ', castsource::regtype, casttarget::regtype, castcontext, castmethod) FROM pg_cast WHERE oid >= 16384
    UNION ALL SELECT (to_jsonb(c) - ARRAY['oid', 'collnamespace', 'collencoding'])::text FROM pg_collation c WHERE oid >= 16384
    UNION ALL SELECT concat_ws(' ', dictname, dictinitoption) FROM pg_ts_dict WHERE oid >= 16384
    UNION ALL SELECT concat_ws(' ', mapcfg::regconfig, maptokentype, mapseqno, mapdict::regdictionary) FROM pg_ts_config_map WHERE mapcfg >= 16384
    UNION ALL SELECT concat_ws(' ', evtname, evtevent, evtenabled, evttags) FROM pg_event_trigger
    UNION ALL SELECT concat_ws(' ', srvname, srvtype, srvversion, ARRAY(SELECT unnest(srvoptions) ORDER BY 1)) FROM pg_foreign_server
    UNION ALL SELECT concat_ws(' ', ftrelid::regclass, ftoptions) FROM pg_foreign_table
    UNION ALL SELECT concat_ws(' ', nspname, nspowner::regrole, ARRAY(SELECT unnest(nspacl)::text ORDER BY 1)) FROM pg_namespace WHERE nspname !~ '^pg_'
    UNION ALL SELECT concat_ws(' ', pg_describe_object(tableoid, oid, 0), defaclacl) FROM pg_default_acl
    UNION ALL SELECT (to_jsonb(p) - 'oid')::text FROM pg_publication p
    UNION ALL SELECT t::text FROM pg_publication_tables t
    UNION ALL SELECT p::text FROM pg_policies p
    UNION ALL SELECT s::text FROM pg_sequences s
    UNION ALL SELECT concat_ws(' ', pg_describe_object(classoid, objoid, objsubid), description) FROM pg_description
    WHERE objoid >= 16384 OR classoid = 'pg_namespace'::regclass
    UNION ALL SELECT concat_ws(' ', pg_describe_object(classid, objid, objsubid), deptype, pg_describe_object(refclassid, refobjid, refobjsubid))
    FROM pg_depend WHERE objid >= 16384
)
SELECT DISTINCT text FROM line WHERE text !~ 'pg_toast|_ConstraintTrigger|_not_null|_fkey_?[0-9]' ORDER BY 1
