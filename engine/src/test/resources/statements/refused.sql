-- Each entry is planned against its "before" part, and must be refused at the line that is marked.

--- a misspelt column in a view: amont
CREATE TABLE fees (id int, amount int);
--- after
CREATE TABLE fees (id int, amount int, note text);
CREATE VIEW due AS SELECT id, amont FROM fees; -- here

--- in a new table, beside a new enum and a new function: amont
CREATE TYPE state AS ENUM ('open');
CREATE TABLE fees (id int, amount int, state state);
CREATE FUNCTION twice(int) RETURNS int LANGUAGE sql AS 'SELECT 2 * $1';
CREATE MATERIALIZED VIEW due AS SELECT twice(id) FROM fees f WHERE state = 'open' ORDER BY f.amont; -- here

--- in the argument of a new function: amont
CREATE TABLE fees (id int, amount int);
CREATE FUNCTION twice(int) RETURNS int LANGUAGE sql AS 'SELECT 2 * $1';
CREATE VIEW due AS SELECT twice(amont) FROM fees; -- here

--- a column that a new view lacks: amount
CREATE TABLE fees (id int, amount int);
CREATE VIEW b AS SELECT amount FROM a; -- here
CREATE VIEW a AS SELECT id FROM fees;

--- only the view at fault, not its readers: amont
CREATE TABLE fees (id int, amount int);
CREATE VIEW a AS SELECT amont FROM fees; -- here
CREATE VIEW b AS SELECT * FROM a;

--- a column that a new function's result lacks: totl
CREATE FUNCTION sums() RETURNS TABLE (id int, total int) LANGUAGE sql AS 'SELECT 1, 2';
CREATE VIEW v AS SELECT s.totl FROM sums() s; -- here

--- while an extension is pending: amont
CREATE EXTENSION citext;
CREATE TABLE fees (name citext, amount int);
CREATE VIEW due AS SELECT name, amont FROM fees; -- here

--- beside an execute statement that makes something else: amont
CREATE TABLE fees (id int, amount int);
CREATE VIEW due AS SELECT fees.amont FROM fees; -- here
-- pista:execute
ALTER TABLE fees ADD COLUMN other int;
-- pista:execute
INSERT INTO fees VALUES (1, 2);

--- an unknown table: feez
CREATE TABLE fees (id int);
CREATE VIEW due AS SELECT id FROM feez; -- here

--- an unknown schema: billing
CREATE VIEW due AS SELECT billing.total(); -- here

--- an unknown alias: "g"
CREATE TABLE fees (id int);
CREATE VIEW due AS SELECT g.id FROM fees f; -- here

--- an ambiguous column: "id"
CREATE TABLE a (id int); CREATE TABLE b (id int);
CREATE VIEW v AS SELECT id FROM a, b; -- here

--- two result columns of one name: same name
CREATE TABLE a (id int); CREATE TABLE b (id int);
CREATE VIEW v AS SELECT * FROM a, b; -- here

--- a column that is not grouped: amount
CREATE TABLE fees (id int PRIMARY KEY, kind text, amount int);
CREATE VIEW v AS SELECT kind, amount, count(id) FROM fees GROUP BY kind; -- here

--- an operator that does not exist: integer = text
CREATE TABLE fees (id int, code text);
CREATE VIEW v AS SELECT id FROM fees WHERE id = code; -- here

--- bad grammar: syntax error
CREATE TABLE fees (id int);
CREATE VIEW v AS SELECT id FROM fees WHERE ORDER BY id; -- here

--- branches of a union that differ: UNION
CREATE VIEW v AS SELECT 1 AS a UNION SELECT 1, 2; -- here

--- an unknown function in a default: gen_uuid
CREATE TABLE t (
    id uuid DEFAULT gen_uuid() -- here
);

--- a default that a later statement sets: gen_uuid
CREATE TABLE t (id uuid);
ALTER TABLE t ALTER id SET DEFAULT gen_uuid(); -- here

--- a default that is no value of its type: many
CREATE TABLE t (n int DEFAULT 'many'); -- here

--- a default that a new enum lacks: opne
CREATE TYPE state AS ENUM ('open');
CREATE TABLE t (s state DEFAULT 'opne'); -- here

--- a comparison with a value that a new enum lacks: opne
CREATE TYPE state AS ENUM ('open');
CREATE TABLE t (s state, note text);
CREATE VIEW v AS SELECT x FROM (SELECT s AS x, note FROM t) u WHERE note = 'any' AND x IN ('open', 'opne'); -- here

--- an unknown sequence: counter
CREATE TABLE t (n int DEFAULT nextval('counter')); -- here

--- an unknown function beside a new type: lenght
CREATE TYPE state AS ENUM ('open');
CREATE TABLE t (s state, name text, CHECK (s = 'open' OR lenght(name) > 0)); -- here

--- a check that is no condition: boolean
CREATE TABLE t (n int CHECK (n + 1)); -- here

--- too many arguments for a new function: 2 arguments
CREATE FUNCTION twice(int) RETURNS int LANGUAGE sql AS 'SELECT 2 * $1';
CREATE VIEW v AS SELECT twice(1, 2); -- here

--- a generated column: uper
CREATE TABLE t (a text, b text GENERATED ALWAYS AS (uper(a)) STORED); -- here

--- an index key: lowr
CREATE TABLE t (a text);
CREATE INDEX i ON t (lowr(a)); -- here

--- an index predicate: text > integer
CREATE TABLE t (a text);
CREATE INDEX i ON t (a) WHERE a > 1; -- here

--- an index on a materialized view: "b"
CREATE MATERIALIZED VIEW m AS SELECT 1 AS a;
CREATE INDEX i ON m (b); -- here

--- a policy: ownr
CREATE TABLE t (owner text); CREATE TABLE members (name text);
CREATE POLICY p ON t USING (EXISTS (SELECT FROM members m WHERE m.name = ownr)); -- here

--- a trigger's condition: amont
CREATE TABLE t (amount int);
CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW WHEN (OLD.amount <> NEW.amont) EXECUTE FUNCTION f(); -- here

--- a trigger's function: tuch
CREATE TABLE t (amount int);
CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION tuch(); -- here

--- a value in a rule: amont
CREATE TABLE t (amount int); CREATE TABLE log (amount int);
CREATE RULE r AS ON INSERT TO t DO ALSO INSERT INTO log VALUES (NEW.amont); -- here

--- a column that a rule assigns: amont
CREATE TABLE t (amount int); CREATE TABLE log (amount int);
CREATE RULE r AS ON INSERT TO t DO ALSO INSERT INTO log (amont) VALUES (NEW.amount); -- here

--- a domain's check: valeu
CREATE DOMAIN d AS int CHECK (valeu > 0); -- here

--- a SQL-standard body: amont
CREATE TABLE t (amount int);
CREATE FUNCTION f(low int) RETURNS bigint BEGIN ATOMIC SELECT sum(amont) FROM t WHERE amount > low; END; -- here

--- a parameter's default: nwo
CREATE FUNCTION f(at timestamptz DEFAULT nwo()) RETURNS int LANGUAGE sql AS 'SELECT 1'; -- here

--- statistics: lowr
CREATE TABLE t (a text, b text);
CREATE STATISTICS s ON (lowr(a)), b FROM t; -- here

--- a partition key: lowr
CREATE TABLE t (a text) PARTITION BY LIST (lowr(a)); -- here

--- a publication's filter: amont
CREATE TABLE t (amount int);
CREATE PUBLICATION p FOR TABLE t WHERE (amont > 0); -- here

--- a conversion: amont
CREATE TABLE t (amount text);
--- after
CREATE TABLE t (
    -- pista:retype-using amont::int
    amount int -- here
);

--- a backfill: lowr
CREATE TABLE t (name text);
--- after
CREATE TABLE t (
    name text,
    -- pista:backfill lowr(name)
    slug text NOT NULL -- here
);

--- a column's type: intger
CREATE TABLE t (a intger); -- here

--- a qualified type: public.stat
CREATE TABLE t (a public.stat[]); -- here

--- a parameter's type: intger
CREATE FUNCTION f(intger) RETURNS int LANGUAGE sql AS 'SELECT 1'; -- here

--- an attribute's type: intger
CREATE TYPE pair AS (a int, b intger); -- here

--- a cast's type: intger
CREATE VIEW v AS SELECT 1::intger; -- here

--- a collation: klingon
CREATE TABLE t (a text COLLATE klingon); -- here

--- a referenced table: usres
CREATE TABLE t (a int REFERENCES usres (id)); -- here

--- a view left behind by a column's rename: renames amount to total
CREATE TABLE fees (id int, amount int);
CREATE VIEW due AS SELECT id, amount FROM fees;
--- after
CREATE TABLE fees (
    id int,
    -- pista:renamed-from amount
    total int
);
CREATE VIEW due AS SELECT id, amount FROM fees; -- here

--- a view left behind by a table's rename: renames it to charges
CREATE TABLE fees (id int);
CREATE VIEW due AS SELECT id FROM fees;
--- after
-- pista:renamed-from fees
CREATE TABLE charges (id int);
CREATE VIEW due AS SELECT id FROM fees; -- here

--- a view left behind by a column's drop: amount
CREATE TABLE fees (id int, amount int);
CREATE VIEW due AS SELECT id, amount FROM fees;
--- after
CREATE TABLE fees (id int);
CREATE VIEW due AS SELECT id, amount FROM fees; -- here

--- a view left behind by a table's drop: fees
CREATE TABLE fees (id int);
CREATE VIEW due AS SELECT id FROM fees;
--- after
CREATE VIEW due AS SELECT id FROM fees; -- here

--- a view left behind by the view under it: amount
CREATE VIEW a AS SELECT 1 AS id, 2 AS amount;
CREATE VIEW b AS SELECT amount FROM a;
--- after
CREATE VIEW a AS SELECT 1 AS id, 2 AS total;
CREATE VIEW b AS SELECT amount FROM a; -- here

--- a view left behind by a change of type: text > integer
CREATE TABLE t (n int);
CREATE VIEW v AS SELECT n FROM t WHERE n > 0;
--- after
CREATE TABLE t (n text);
CREATE VIEW v AS SELECT n FROM t WHERE n > 0; -- here

--- a policy left behind by a rename: owner
CREATE TABLE t (owner text);
CREATE POLICY p ON t USING (owner = current_user);
--- after
CREATE TABLE t (
    -- pista:renamed-from owner
    holder text
);
CREATE POLICY p ON t USING (owner = current_user); -- here

--- a default left behind by a function's drop: one
CREATE FUNCTION one() RETURNS int LANGUAGE sql AS 'SELECT 1';
CREATE TABLE t (n int DEFAULT one());
--- after
CREATE TABLE t (n int DEFAULT one()); -- here

--- a call left behind by a new parameter: 0 arguments
CREATE FUNCTION one() RETURNS int LANGUAGE sql AS 'SELECT 1';
CREATE VIEW v AS SELECT one();
--- after
CREATE FUNCTION one(n int) RETURNS int LANGUAGE sql AS 'SELECT 1';
CREATE VIEW v AS SELECT one(); -- here

--- a trigger left behind by its function's drop: touch
CREATE TABLE t (n int);
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION touch();
--- after
CREATE TABLE t (n int);
CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION touch(); -- here

--- a column left behind by its type's rename: state
CREATE TYPE state AS ENUM ('open');
CREATE TABLE t (s state);
--- after
-- pista:renamed-from state
CREATE TYPE status AS ENUM ('open');
CREATE TABLE t (s state); -- here

--- a column left behind by its type's drop: state
CREATE TYPE state AS ENUM ('open');
CREATE TABLE t (s state);
--- after
CREATE TABLE t (s state); -- here

--- a default left behind by a sequence's rename: counter
CREATE SEQUENCE counter;
CREATE TABLE t (n int DEFAULT nextval('counter'));
--- after
-- pista:renamed-from counter
CREATE SEQUENCE numbers;
CREATE TABLE t (n int DEFAULT nextval('counter')); -- here

--- a foreign key left behind by a table's rename: users
CREATE TABLE users (id int PRIMARY KEY);
CREATE TABLE t (n int REFERENCES users (id));
--- after
-- pista:renamed-from users
CREATE TABLE people (id int PRIMARY KEY);
CREATE TABLE t (n int REFERENCES users (id)); -- here

--- a view left behind by an enum value's rename: 'open'
CREATE TYPE state AS ENUM ('open', 'done');
CREATE TABLE t (s state);
CREATE VIEW v AS SELECT s FROM t WHERE s = 'open';
--- after
CREATE TYPE state AS ENUM (
    -- pista:renamed-from open
    'new',
    'done'
);
CREATE TABLE t (s state);
CREATE VIEW v AS SELECT s FROM t WHERE s = 'open'; -- here
