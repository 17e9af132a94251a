-- Routines, and the rarer kinds of object.
CREATE SCHEMA lib;
COMMENT ON SCHEMA lib IS 'shared code';
COMMENT ON SCHEMA public IS 'ours';
CREATE FUNCTION lib.pad(a text, INOUT n integer DEFAULT 1 + 2, OUT padded text, VARIADIC more text[] DEFAULT ARRAY['a', 'b'])
    LANGUAGE sql STABLE STRICT SECURITY DEFINER PARALLEL SAFE COST 2.5
    SET search_path = lib, "$user" SET work_mem = '8MB' AS $f$ SELECT n, '$$' $f$;
CREATE FUNCTION pairs(integer) RETURNS TABLE (a integer, b text) LANGUAGE sql ROWS 5 SET search_path = '' AS $$SELECT 1, 'a'$$;
CREATE PROCEDURE tidy(IN days integer, OUT removed bigint) LANGUAGE plpgsql AS $$BEGIN removed := 0; END$$;
COMMENT ON PROCEDURE tidy IS 'nightly';

CREATE TYPE lib.money2 AS (cents bigint);
CREATE FUNCTION lib.compare(lib.money2, lib.money2) RETURNS integer LANGUAGE sql IMMUTABLE RETURN btint8cmp($1.cents, $2.cents);
CREATE FUNCTION lib.less(lib.money2, lib.money2) RETURNS boolean LANGUAGE sql IMMUTABLE RETURN $1.cents < $2.cents;
CREATE FUNCTION lib.more(lib.money2, lib.money2) RETURNS boolean LANGUAGE sql IMMUTABLE RETURN $1.cents > $2.cents;
CREATE FUNCTION lib.same(lib.money2, lib.money2) RETURNS boolean LANGUAGE sql IMMUTABLE RETURN $1.cents = $2.cents;
CREATE FUNCTION lib.less(lib.money2, bigint) RETURNS boolean LANGUAGE sql IMMUTABLE RETURN $1.cents < $2;
CREATE FUNCTION lib.cents(lib.money2) RETURNS bigint LANGUAGE sql IMMUTABLE RETURN $1.cents;
CREATE OPERATOR lib.< (FUNCTION = lib.less, LEFTARG = lib.money2, RIGHTARG = lib.money2,
    COMMUTATOR = OPERATOR(lib.>), RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
CREATE OPERATOR lib.> (PROCEDURE = lib.more, LEFTARG = lib.money2, RIGHTARG = lib.money2, COMMUTATOR = OPERATOR(lib.<));
CREATE OPERATOR lib.= (FUNCTION = lib.same, LEFTARG = lib.money2, RIGHTARG = lib.money2, COMMUTATOR = OPERATOR(lib.=), MERGES);
CREATE OPERATOR lib.< (FUNCTION = lib.less, LEFTARG = lib.money2, RIGHTARG = int8);
CREATE OPERATOR ## (FUNCTION = lib.cents, RIGHTARG = lib.money2);
COMMENT ON OPERATOR ## (NONE, lib.money2) IS 'in cents';
CREATE OPERATOR CLASS lib.money2_ops DEFAULT FOR TYPE lib.money2 USING btree AS
    OPERATOR 1 lib.<, OPERATOR 3 lib.=, OPERATOR 5 lib.> (lib.money2, lib.money2), FUNCTION 1 lib.compare(lib.money2, lib.money2);
ALTER OPERATOR FAMILY lib.money2_ops USING btree ADD OPERATOR 1 lib.< (lib.money2, bigint);
CREATE OPERATOR FAMILY spots USING gist;
CREATE OPERATOR CLASS spot_ops FOR TYPE point USING gist FAMILY spots AS
    OPERATOR 1 <<, OPERATOR 15 <-> (point, point) FOR ORDER BY float_ops,
    FUNCTION 1 gist_point_consistent(internal, point, smallint, oid, internal),
    FUNCTION 3 gist_point_compress(internal), STORAGE box;
CREATE CAST (lib.money2 AS bigint) WITH FUNCTION lib.cents(lib.money2) AS ASSIGNMENT;
CREATE CAST (lib.money2 AS json) WITH INOUT;
COMMENT ON CAST (lib.money2 AS bigint) IS 'in cents';
CREATE TABLE price (amount lib.money2);
CREATE INDEX price_amount ON price (amount);

CREATE AGGREGATE total(amount integer) (SFUNC = int4pl, STYPE = int4, INITCOND = 0, COMBINEFUNC = int4pl, PARALLEL = SAFE,
    MSFUNC = int4pl, MINVFUNC = int4mi, MSTYPE = integer, MINITCOND = '0');
CREATE AGGREGATE tally(*) (SFUNC = int8inc, STYPE = bigint, INITCOND = '0', SSPACE = 16);
CREATE AGGREGATE smallest (BASETYPE = integer, SFUNC = int4smaller, STYPE = integer, SORTOP = <);
CREATE AGGREGATE middle(float8 ORDER BY anyelement) (SFUNC = ordered_set_transition, STYPE = internal,
    FINALFUNC = percentile_disc_final, FINALFUNC_EXTRA, FINALFUNC_MODIFY = SHAREABLE);
CREATE AGGREGATE place(VARIADIC "any" ORDER BY VARIADIC "any") (SFUNC = ordered_set_transition_multi, STYPE = internal,
    FINALFUNC = rank_final, FINALFUNC_EXTRA, HYPOTHETICAL);
COMMENT ON AGGREGATE tally(*) IS 'counts';

CREATE COLLATION plain (LOCALE = 'C');
CREATE COLLATION mixed (LC_COLLATE = 'C', LC_CTYPE = 'POSIX');
CREATE COLLATION copied FROM "C";
CREATE COLLATION caseless (PROVIDER = icu, LOCALE = 'und-u-ks-level2', DETERMINISTIC = false);
CREATE COLLATION phone_book (PROVIDER = 'icu', LOCALE = 'de_DE@collation=phonebook');
CREATE TABLE word (spelling text COLLATE caseless);

CREATE TEXT SEARCH PARSER lib.words (START = prsd_start, GETTOKEN = prsd_nexttoken, END = prsd_end, LEXTYPES = prsd_lextype);
CREATE TEXT SEARCH TEMPLATE lib.lowering (INIT = dsimple_init, LEXIZE = dsimple_lexize);
CREATE TEXT SEARCH DICTIONARY lowered (TEMPLATE = lib.lowering, StopWords = english, Accept = false);
CREATE TEXT SEARCH CONFIGURATION bare (PARSER = lib.words);
ALTER TEXT SEARCH CONFIGURATION bare ADD MAPPING FOR word, asciiword WITH lowered, simple;
CREATE TEXT SEARCH CONFIGURATION twin (COPY = bare);
CREATE TEXT SEARCH CONFIGURATION prose (COPY = pg_catalog.english);
ALTER TEXT SEARCH CONFIGURATION prose ALTER MAPPING FOR hword, word WITH lowered, english_stem;
ALTER TEXT SEARCH CONFIGURATION prose ALTER MAPPING REPLACE english_stem WITH german_stem;
ALTER TEXT SEARCH CONFIGURATION prose DROP MAPPING IF EXISTS FOR email, url;

CREATE FOREIGN DATA WRAPPER nowhere OPTIONS (debug 'true');
CREATE SERVER archive TYPE 'tape' VERSION '1' FOREIGN DATA WRAPPER nowhere OPTIONS (shelf '3', "user" 'me');
ALTER SERVER archive OPTIONS (SET shelf '4', ADD room 'b');
CREATE FOREIGN TABLE archived (id integer OPTIONS (source 'ID') NOT NULL, body text) SERVER archive OPTIONS (reel '7');

CREATE PUBLICATION prices FOR TABLE price WITH (publish = 'insert, delete');
CREATE FUNCTION on_ddl() RETURNS event_trigger LANGUAGE plpgsql AS $$BEGIN END$$;
CREATE EVENT TRIGGER watch ON ddl_command_end WHEN TAG IN ('drop table', 'CREATE TABLE') EXECUTE PROCEDURE on_ddl();
ALTER EVENT TRIGGER watch DISABLE;
