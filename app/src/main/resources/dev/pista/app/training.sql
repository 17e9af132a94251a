-- A little of everything that schemas commonly hold. See Training.java.
SET statement_timeout = 0;
SET standard_conforming_strings = on;
SET check_function_bodies = false;
SELECT pg_catalog.set_config('search_path', 'public', false);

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

-- As pg_dump and migration tools write it.
CREATE TABLE public.notes (
    id integer NOT NULL,
    user_id bigint,
    body character varying(255) DEFAULT ''::character varying NOT NULL,
    tags text[] DEFAULT ARRAY[]::text[],
    rank smallint DEFAULT -1,
    draft boolean DEFAULT false,
    seen timestamp(6) without time zone DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT ranked CHECK (rank BETWEEN -1 AND 9 OR (draft AND length(body) > 0))
);
CREATE SEQUENCE public.notes_id_seq AS integer START WITH 1 INCREMENT BY 1 NO MINVALUE NO MAXVALUE CACHE 1;
ALTER SEQUENCE public.notes_id_seq OWNED BY public.notes.id;
ALTER TABLE ONLY public.notes ALTER COLUMN id SET DEFAULT nextval('public.notes_id_seq'::regclass);
ALTER TABLE ONLY public.notes ADD CONSTRAINT notes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.notes ADD CONSTRAINT notes_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);
ALTER TABLE public.notes ADD COLUMN title text;
ALTER TABLE public.notes ALTER COLUMN title SET NOT NULL;
CREATE INDEX notes_tags_idx ON public.notes USING gin (tags);

CREATE VIEW busy_users AS
WITH counted AS (SELECT user_id, count(*) AS notes FROM notes WHERE NOT draft GROUP BY user_id HAVING count(*) > 1)
SELECT u.*, coalesce(c.notes, 0) AS notes, CASE WHEN u.mail IS NULL THEN 'none' ELSE 'some' END AS contact,
    rank() OVER (ORDER BY c.notes DESC) AS place
FROM users u LEFT JOIN counted c ON c.user_id = u.id
WHERE EXISTS (SELECT 1 FROM orders o WHERE o.user_id = u.id) AND u.id NOT IN (SELECT 1 UNION ALL SELECT 2);

CREATE FUNCTION note_count(of_user bigint, drafts boolean DEFAULT false, OUT total bigint) LANGUAGE sql STABLE
    AS $$ SELECT count(*) FROM notes WHERE user_id = of_user AND draft = drafts $$;
