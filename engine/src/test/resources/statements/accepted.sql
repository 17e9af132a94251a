-- Each entry is one that a stand-in could get wrong. It must be planned against its "before" part, and the plan must run.

--- grouping by a primary key
CREATE TABLE users (id int PRIMARY KEY, name text);
CREATE VIEW a AS SELECT u.id, u.name, count(*) FROM users u GROUP BY u.id;
CREATE VIEW b AS SELECT id AS number, name FROM users GROUP BY number;
CREATE VIEW c AS SELECT * FROM users GROUP BY 1;
CREATE VIEW d AS SELECT name FROM a;

--- whole rows and system columns
CREATE TABLE users (id int, name text);
CREATE FUNCTION label(users) RETURNS text LANGUAGE sql AS 'SELECT $1.name';
CREATE VIEW a AS SELECT u.label, label(u) AS l, label(u.*) AS m, (u).name, to_jsonb(u) FROM users u;
CREATE VIEW b AS SELECT (array_agg(u))[1].name FROM users u;
CREATE VIEW c AS SELECT xmin::text AS version, * FROM users;
CREATE VIEW d AS SELECT tableoid::regclass::text FROM users UNION SELECT name FROM users;
CREATE VIEW e AS SELECT x.name FROM users u, unnest(ARRAY[u]) x;
CREATE VIEW f AS SELECT p.x, p.y FROM users AS p (x, y);
CREATE VIEW g AS SELECT public.users.name FROM public.users TABLESAMPLE SYSTEM (10);

--- new types of every kind
CREATE TYPE state AS ENUM ('open', 'done');
CREATE TYPE color AS ENUM ('red');
CREATE TYPE item AS (sku text, price numeric);
CREATE TYPE floatrange AS RANGE (subtype = float8);
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE DOMAIN items AS item[];
CREATE TABLE t (s state DEFAULT 'open', all_states _state DEFAULT '{open}', i item, l items, r floatrange DEFAULT floatrange(1, 2),
    m floatmultirange, p positive DEFAULT 1 CHECK (p + 1 > 0), CHECK ((i).price > 0), CHECK (r @> 1.5::float8));
CREATE VIEW a AS SELECT enum_range(NULL::state), (i).sku, upper(r) + 1 AS top FROM t;
CREATE VIEW b AS SELECT x.price, sku FROM t, unnest(l) x;
CREATE VIEW c AS SELECT 'open'::state, 'red'::color, state 'done' AS last;
CREATE VIEW d AS SELECT sku FROM json_populate_record(NULL::item, '{}');
CREATE VIEW e AS SELECT x.s FROM json_to_record('{}') AS x (s state);

--- new routines of every kind
CREATE TABLE t (id int, name text);
CREATE FUNCTION rows_of() RETURNS SETOF t LANGUAGE sql AS 'TABLE t';
CREATE FUNCTION numbers(n int DEFAULT 1) RETURNS SETOF int LANGUAGE sql AS 'SELECT n';
CREATE FUNCTION named(OUT n int) LANGUAGE sql AS 'SELECT 1';
CREATE FUNCTION pair(OUT a int, OUT b text) LANGUAGE sql AS $$SELECT 1, ''$$;
CREATE FUNCTION anything() RETURNS record LANGUAGE sql AS 'SELECT 1, 2';
CREATE FUNCTION same(anyelement) RETURNS anyelement LANGUAGE sql AS 'SELECT $1';
CREATE FUNCTION total(VARIADIC int[]) RETURNS int LANGUAGE sql AS 'SELECT 1';
CREATE FUNCTION round(float8, int) RETURNS text LANGUAGE sql AS $$SELECT ''$$;
CREATE AGGREGATE product(numeric) (sfunc = numeric_mul, stype = numeric);
CREATE VIEW a AS SELECT r.name, rows_of.id FROM rows_of() r, rows_of();
CREATE VIEW b AS SELECT n + numbers + x.v + x.i AS sum FROM numbers(n => 2) n, numbers(), numbers(n) WITH ORDINALITY x (v, i);
CREATE VIEW c AS SELECT n, f + 1 AS next, (pair()).b, p.a FROM named() f, pair() p;
CREATE VIEW d AS SELECT x.a FROM anything() AS x (a int, b int);
CREATE VIEW e AS SELECT same(id) + total(1, 2) + total(VARIADIC ARRAY[1]) + round(1.5, 0) AS sum FROM t;
CREATE VIEW f AS SELECT product(id ORDER BY id, name) FILTER (WHERE id > 0) FROM t;
CREATE VIEW g AS SELECT s.numbers FROM (SELECT numbers(count(*)::int) FROM t) s;
CREATE VIEW h AS SELECT a, numbers FROM ROWS FROM (pair(), numbers());
CREATE VIEW i AS SELECT total(id), count(*) FROM t GROUP BY total(id) ORDER BY total(id);
CREATE VIEW j AS SELECT s.name FROM t, same(t) s;

--- WITH queries that hide tables
CREATE TABLE t (id int);
CREATE VIEW a AS WITH t AS (SELECT id + 1 AS next FROM t) SELECT next FROM t;
CREATE RECURSIVE VIEW counter (n) AS SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 3;
CREATE VIEW b AS SELECT n FROM counter;

--- objects that strings name
CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n serial, other int DEFAULT nextval('t_n_seq'));
CREATE TEXT SEARCH CONFIGURATION mine (COPY = simple);
CREATE COLLATION plain (locale = 'C');
CREATE VIEW a AS SELECT to_tsvector('mine', 'x'), 't'::regclass::oid AS o, 'x' COLLATE plain AS x;

--- a new operator and a new cast
CREATE FUNCTION matches(int, text) RETURNS boolean LANGUAGE sql AS 'SELECT true';
CREATE OPERATOR === (function = matches, leftarg = int, rightarg = text);
CREATE TABLE t (id int, name text, CHECK (id === name));

--- what an extension brings
CREATE EXTENSION citext;
CREATE EXTENSION hstore;
CREATE TABLE t (name citext, tags hstore DEFAULT hstore('a', 'b'), CHECK (tags ? 'a'));
CREATE VIEW v AS SELECT e.key, tags -> 'a' AS a FROM t, each(tags) e;

--- what an execute statement makes
-- pista:execute-first
CREATE FUNCTION code() RETURNS text LANGUAGE sql AS $$SELECT 'x'$$;
-- pista:execute-first
DO $$ BEGIN CREATE TYPE made AS ENUM ('a'); CREATE TABLE outside (id int PRIMARY KEY); END $$;
CREATE TABLE t (a text DEFAULT code(), b made, c int REFERENCES outside (id));
CREATE VIEW v AS SELECT id FROM outside;

--- what an execute statement makes under a name that it builds
-- pista:execute-first
DO $$ BEGIN EXECUTE format('CREATE TABLE %I (id int)', 'out' || 'side'); END $$;
CREATE VIEW v AS SELECT id FROM outside;

--- writes in rules and bodies
CREATE TABLE t (id int PRIMARY KEY, tags text[]);
CREATE TABLE log (id int PRIMARY KEY, n int);
CREATE TABLE counts (id int PRIMARY KEY, n int);
CREATE RULE a AS ON INSERT TO t DO ALSO (NOTIFY changes; INSERT INTO log VALUES (NEW.id, DEFAULT));
CREATE RULE c AS ON DELETE TO log WHERE id > 0 DO INSTEAD NOTHING;
CREATE RULE b AS ON UPDATE TO t DO ALSO UPDATE log SET n = n + 1 WHERE id = OLD.id;
CREATE FUNCTION f(wanted int, r t) RETURNS int BEGIN ATOMIC
    UPDATE t SET tags[1] = 'a', id = r.id WHERE id = f.wanted;
    WITH gone AS (DELETE FROM t USING log l WHERE l.id = t.id RETURNING t.id) SELECT count(*) FROM gone;
    INSERT INTO counts AS l (id, n) VALUES ($1, 1) ON CONFLICT (id) DO UPDATE SET n = l.n + excluded.n RETURNING n;
END;

--- fields of parameters
CREATE TABLE t (id int);
CREATE FUNCTION a(t) RETURNS int RETURN $1.id;
CREATE FUNCTION b(r t) RETURNS int RETURN b.r.id;

--- types, results and values that change with the plan
CREATE TYPE state AS ENUM ('open');
CREATE TYPE item AS (sku text);
CREATE TABLE t (s state, i item);
CREATE FUNCTION rows_of() RETURNS SETOF t LANGUAGE sql AS 'TABLE t';
CREATE FUNCTION one() RETURNS int LANGUAGE sql AS 'SELECT 1';
--- after
CREATE TYPE state AS ENUM ('open', 'done');
CREATE TYPE item AS (sku text, price int);
CREATE TABLE t (s state DEFAULT 'done', i item, note text);
CREATE FUNCTION rows_of() RETURNS SETOF t LANGUAGE sql AS 'TABLE t';
CREATE FUNCTION one() RETURNS text LANGUAGE sql AS $$SELECT '1'$$;
CREATE VIEW a AS SELECT (i).price FROM t WHERE s = 'done' OR s = ANY ('{done}');
CREATE VIEW b AS SELECT note, (rows_of()).note AS again, upper(one()) FROM rows_of();

--- a conversion and a backfill that read what the plan drops
CREATE TABLE t (amount text, scale int);
--- after
CREATE TABLE t (
    -- pista:retype-using length(amount) * scale
    amount int,
    -- pista:backfill scale + 1
    weight int NOT NULL
);

--- directives that are spent
CREATE TABLE t (amount int, weight int);
--- after
CREATE TABLE t (
    -- pista:retype-using length(amount) * scale
    amount int NOT NULL,
    -- pista:backfill scale + 1
    weight int NOT NULL
);
