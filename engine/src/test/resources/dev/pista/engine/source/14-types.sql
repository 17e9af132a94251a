CREATE SCHEMA app;
CREATE EXTENSION citext;
CREATE TYPE mood AS ENUM ('sad', E'o\'k', $$happy$$);
ALTER TYPE mood ADD VALUE 'calm' BEFORE 'happy';
ALTER TYPE mood ADD VALUE IF NOT EXISTS 'sad';
CREATE TYPE app.pair AS (a int, "B" text COLLATE "C");
ALTER TYPE app.pair ADD ATTRIBUTE c mood[], ADD ATTRIBUTE d date;
CREATE TYPE floatrange AS RANGE (subtype = float8, subtype_diff = float8mi);
CREATE TYPE span AS RANGE (SUBTYPE = text, COLLATION = "C", MULTIRANGE_TYPE_NAME = spans);
CREATE DOMAIN positive int DEFAULT 1 NOT NULL CHECK (VALUE > 0) CHECK (VALUE < 100) CONSTRAINT odd CHECK (VALUE % 2 = 1);
CREATE DOMAIN code AS varchar(8) COLLATE "C" NULL;
ALTER DOMAIN code ADD CHECK (VALUE <> '') NOT VALID;
ALTER DOMAIN code SET DEFAULT 'x';
CREATE TABLE spellings (
    a int, b int2, c INT8, d float, e float(24), f float(25), g double precision, h real, i bool, j dec, k decimal(5),
    l numeric(7, 2), m char, n character(3), o bpchar, p "char", q varchar, r char varying(9), s national character varying(2),
    t nchar(4), u bit, v bit varying(3), w varbit, x "bit", y time, z time(2) with time zone,
    aa timetz, ab timestamp(0), ac timestamptz(3), ad timestamp without time zone, ae interval, af interval(3),
    ag interval day to second(2), ah interval year, ai int[], aj int[3][3], ak text ARRAY, al integer ARRAY[4], am _int4,
    an pg_catalog.int4, ao pg_catalog.varchar(5), ap citext, aq mood, ar app.pair, as_ positive[], at floatmultirange,
    au spans, av name, aw text COLLATE "default", ax text COLLATE pg_catalog."C", ay "timestamp"(1), az pg_ndistinct,
    time time, "interval" "interval", value text, key text, type text, exclude int, if int, "select" int, position int
);
CREATE SEQUENCE plain;
CREATE SEQUENCE down AS smallint INCREMENT -2 MINVALUE -100 NO MAXVALUE CACHE 5 CYCLE;
CREATE SEQUENCE moved MINVALUE 10 OWNED BY spellings.a;
ALTER SEQUENCE moved AS integer START WITH 20 RESTART;
ALTER SEQUENCE plain OWNED BY public.spellings.b;
COMMENT ON TYPE mood IS 'It''s
two lines';
COMMENT ON COLUMN app.pair."B" IS 'second';
COMMENT ON CONSTRAINT odd ON DOMAIN positive IS 'odd';
COMMENT ON DOMAIN code IS 'gone';
COMMENT ON DOMAIN code IS NULL;
COMMENT ON SCHEMA app IS 'application';
