CREATE TABLE events (
    id serial,
    at date NOT NULL DEFAULT current_date,
    kind text CONSTRAINT has_kind CHECK (kind <> ''),
    PRIMARY KEY (id, at, kind)
) PARTITION BY RANGE (at);
CREATE INDEX events_kind ON events (kind);
CREATE TABLE events_2020 PARTITION OF events (kind DEFAULT 'old', CHECK (id > 0))
    FOR VALUES FROM ('2020-01-01') TO ('2021-01-01') PARTITION BY LIST (kind);
CREATE TABLE events_2020_a PARTITION OF events_2020 FOR VALUES IN ('a', 'b');
CREATE TABLE events_rest PARTITION OF events DEFAULT;
CREATE INDEX ON events_rest (kind);
CREATE TABLE events_2021 (kind text NOT NULL, at date NOT NULL, id int NOT NULL, CONSTRAINT has_kind CHECK (kind <> ''));
CREATE INDEX own_kind ON events_2021 (kind);
ALTER TABLE ONLY events ATTACH PARTITION events_2021 FOR VALUES FROM ('2021-01-01') TO (MAXVALUE);
ALTER TABLE events ADD COLUMN note text DEFAULT '';
ALTER TABLE ONLY events ALTER note SET DEFAULT 'parent only';
CREATE TABLE hashed (id int, name text) PARTITION BY HASH (id, lower(name));
CREATE TABLE hashed_0 PARTITION OF hashed FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE INDEX hashed_name ON ONLY hashed (name);
CREATE INDEX hashed_0_name ON hashed_0 (name);
ALTER INDEX hashed_name ATTACH PARTITION hashed_0_name;

CREATE TABLE places (id int GENERATED ALWAYS AS IDENTITY, name text DEFAULT 'here', CHECK (name <> ''));
CREATE TABLE dated (since date NOT NULL, name text);
CREATE TABLE cities (name text NOT NULL, people int) INHERITS (places, dated);
CREATE TABLE capitals (country text) INHERITS (cities);
ALTER TABLE dated ADD until date, ALTER since SET DEFAULT '2000-01-01';
CREATE TABLE joined (since date NOT NULL, name text, until date);
ALTER TABLE joined INHERIT dated;
CREATE TABLE left_home () INHERITS (places);
ALTER TABLE left_home NO INHERIT places;
CREATE PUBLICATION some_tables FOR TABLE dated, ONLY places, events WITH (publish = 'update, insert');
CREATE PUBLICATION all_tables FOR ALL TABLES WITH (publish_via_partition_root);
