CREATE TYPE mood AS ENUM ('glad', 'sad');
CREATE TYPE pair AS (a integer, b text);
CREATE TYPE span AS RANGE (subtype = float8);
CREATE DOMAIN price AS numeric(9, 2) DEFAULT 0 CHECK (VALUE >= 0);
CREATE SEQUENCE tickets START 5;
CREATE TABLE users (id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, email text COLLATE "C" NOT NULL UNIQUE, mood mood DEFAULT 'glad')
    WITH (fillfactor = 90);
CREATE TABLE orders (
    id serial,
    user_id integer REFERENCES users ON DELETE CASCADE,
    total price CHECK (total < 100),
    doubled numeric GENERATED ALWAYS AS (total * 2) STORED,
    during span,
    EXCLUDE USING gist (during WITH &&)
);
CREATE TABLE events (day date, what pair) PARTITION BY RANGE (day);
CREATE TABLE events_old PARTITION OF events DEFAULT;
CREATE INDEX users_lower ON users (lower(email) DESC) INCLUDE (id) WHERE mood = 'sad';
CREATE STATISTICS orders_stats ON user_id, total FROM orders;
CREATE VIEW glad AS SELECT id, email FROM users WHERE mood = 'glad';
ALTER VIEW glad ALTER email SET DEFAULT 'none';
CREATE RULE keep AS ON DELETE TO glad DO INSTEAD NOTHING;
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS 'BEGIN RETURN NEW; END';
CREATE FUNCTION twice(n integer DEFAULT 1) RETURNS integer IMMUTABLE RETURN n * 2;
CREATE AGGREGATE total(integer) (sfunc = int4pl, stype = integer);
CREATE TRIGGER touch BEFORE UPDATE OF email ON users FOR EACH ROW EXECUTE FUNCTION touch();
ALTER TABLE users ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON users USING (email = CURRENT_USER);
COMMENT ON COLUMN users.email IS 'Where to write';
GRANT SELECT ON users TO PUBLIC;
