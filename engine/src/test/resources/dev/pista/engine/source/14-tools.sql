-- What Hibernate, DBeaver and pgAdmin write, and rare spellings by hand.
ALTER TABLE IF EXISTS orders DROP CONSTRAINT IF EXISTS one_per_state;
ALTER TABLE IF EXISTS orders ALTER COLUMN state DROP DEFAULT;
DROP TABLE IF EXISTS orders CASCADE;
CREATE TYPE "Mood" AS ENUM ('calm');
CREATE TYPE _own AS ENUM ();
CREATE TYPE own AS ENUM ();
CREATE TABLE orders (
    id serial4 NOT NULL,
    state text COLLATE pg_catalog."default" DEFAULT 'new',
    moods public."_Mood" NULL,
    tags _text NULL,
    single _own,
    clerk name DEFAULT USER,
    nfc int CHECK (nfc > 0),
    CONSTRAINT one_per_state UNIQUE (state)
) WITH (OIDS = FALSE);
CREATE TABLE order_drafts (LIKE orders INCLUDING COMMENTS);
COMMENT ON COLUMN orders.state IS 'one, ' -- it's continued
    -- and again
    'two';
CREATE PROCEDURE tally(IN since date, OUT total int) LANGUAGE sql AS 'SELECT 1';
COMMENT ON PROCEDURE tally(date, int) IS 'named with its OUT parameter';
CREATE FUNCTION is(anyelement, anyelement) RETURNS boolean LANGUAGE sql AS 'SELECT $1 = $2';
CREATE FUNCTION join(text[]) RETURNS text LANGUAGE sql AS 'SELECT $1::text';
COMMENT ON FUNCTION is(anyelement, anyelement) IS 'named by a keyword';
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN new; END';
CREATE TRIGGER touched BEFORE UPDATE ON orders FOR EACH ROW EXECUTE PROCEDURE touch(007, '007');
