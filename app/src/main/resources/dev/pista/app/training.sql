-- A little of everything that schemas commonly hold. See Training.java.
CREATE EXTENSION IF NOT EXISTS pg_trgm;
CREATE TYPE state AS ENUM ('new', 'paid');
CREATE TYPE address AS (street text, city text);
CREATE DOMAIN email AS text CHECK (VALUE LIKE '%@%');
CREATE SEQUENCE tickets START 100;

CREATE TABLE users (
    id serial PRIMARY KEY,
    login varchar(32) NOT NULL UNIQUE,
    mail email,
    home address,
    ticket bigint DEFAULT nextval('tickets'),
    created_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE users IS 'Who can log in';
CREATE INDEX ON users (lower(login));

CREATE TABLE orders (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    user_id bigint REFERENCES users (id) ON DELETE CASCADE,
    state state NOT NULL DEFAULT 'new',
    channel varchar(16) DEFAULT 'web' CHECK (channel IN ('web', 'shop')),
    total numeric(12, 2) DEFAULT 0,
    doubled numeric GENERATED ALWAYS AS (total * 2) STORED,
    details jsonb DEFAULT '{}',
    quantity int NOT NULL DEFAULT 0
);
ALTER TABLE ONLY orders ADD CONSTRAINT positive CHECK (total >= 0);
-- pista:concurrently
CREATE INDEX orders_user_idx ON orders (user_id) WHERE channel IS NOT NULL;
ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON orders USING (user_id > 0);
GRANT SELECT ON orders TO PUBLIC;

CREATE TABLE events (at date NOT NULL) PARTITION BY RANGE (at);
CREATE TABLE events_old PARTITION OF events FOR VALUES FROM ('2000-01-01') TO ('2020-01-01');

CREATE VIEW web_orders AS
SELECT o.id, u.login FROM orders o JOIN users u ON u.id = o.user_id WHERE o.channel IN ('web', 'app');
CREATE MATERIALIZED VIEW totals AS SELECT user_id, sum(total) AS total FROM orders GROUP BY user_id;

CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NEW; END $$;
CREATE TRIGGER keep BEFORE UPDATE ON users FOR EACH ROW EXECUTE FUNCTION keep();
