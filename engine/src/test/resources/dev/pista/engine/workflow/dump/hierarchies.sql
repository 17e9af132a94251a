-- Partitions and children, as their parents make them and otherwise.
CREATE TABLE event (
    id serial,
    day date NOT NULL,
    kind text DEFAULT 'plain' CHECK (kind <> ''),
    note text,
    PRIMARY KEY (id, day, kind)
) PARTITION BY RANGE (day);
CREATE INDEX event_note ON event (lower(note));
CREATE TABLE event_2024 PARTITION OF event (note DEFAULT 'old' NOT NULL, CHECK (id > 0))
    FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
CREATE INDEX old_kinds ON event_2024 (kind);
CREATE INDEX event_kind ON event (kind);
CREATE TABLE a_event_2025 PARTITION OF event FOR VALUES FROM ('2025-01-01') TO ('2026-01-01') PARTITION BY LIST (kind);
CREATE TABLE event_2025_rest PARTITION OF a_event_2025 DEFAULT;
ALTER TABLE event_2025_rest ALTER COLUMN kind DROP DEFAULT;
CREATE INDEX only_here ON event_2024 (note);
CREATE TABLE attendance (event integer, day date, kind text, FOREIGN KEY (event, day, kind) REFERENCES event);

CREATE TABLE shard (name text, n integer, UNIQUE (name)) PARTITION BY HASH (name text_pattern_ops);
CREATE TABLE shard_0 (name text CONSTRAINT first_names UNIQUE, n integer);
ALTER TABLE shard ATTACH PARTITION shard_0 FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE shard_1 PARTITION OF shard FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE computed (n integer, t text) PARTITION BY RANGE ((n + 1), lower(t) COLLATE "C");

CREATE FUNCTION noted() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RETURN NEW; END$$;
CREATE TRIGGER noted AFTER INSERT ON event FOR EACH ROW EXECUTE FUNCTION noted();

CREATE TABLE vehicle (id integer NOT NULL, wheels integer DEFAULT 4 CHECK (wheels >= 0), name text);
CREATE TABLE boat (draft integer CONSTRAINT afloat CHECK (draft > 0) NO INHERIT);
ALTER TABLE vehicle ALTER COLUMN name SET STORAGE MAIN;
CREATE TABLE amphibian (name text NOT NULL, propeller boolean) INHERITS (vehicle, boat);
ALTER TABLE amphibian ALTER COLUMN wheels SET DEFAULT 6, ALTER COLUMN draft SET NOT NULL;
ALTER TABLE vehicle ADD CONSTRAINT counted CHECK (id > 0) NOT VALID;
