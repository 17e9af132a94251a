CREATE EXTENSION btree_gist;
CREATE TABLE rooms (id int, during daterange, note text STORAGE EXTERNAL, PRIMARY KEY (id, during WITHOUT OVERLAPS));
CREATE TABLE stays (
    room int CONSTRAINT needs_room NOT NULL,
    during daterange,
    nights int,
    weeks int GENERATED ALWAYS AS (nights / 7),
    data jsonb CHECK (data IS JSON OBJECT WITH UNIQUE KEYS AND JSON_VALUE(data, '$.a' RETURNING int DEFAULT 0 ON ERROR) > 0),
    NOT NULL nights,
    CHECK (nights > 0) NOT ENFORCED,
    FOREIGN KEY (room, PERIOD during) REFERENCES rooms (id, PERIOD during)
);
ALTER TABLE stays ADD CONSTRAINT needs_dates NOT NULL during;
CREATE TABLE sums (a int, b int GENERATED ALWAYS AS (a + 1) STORED);
ALTER TABLE sums ALTER b SET EXPRESSION AS (a + 2);
CREATE STATISTICS ON room, nights FROM stays;
CREATE SEQUENCE spelled START 0x10 MAXVALUE 1_000_000;
CREATE TABLE numbered (id int GENERATED ALWAYS AS IDENTITY) PARTITION BY LIST (id);
CREATE TABLE numbered_1 PARTITION OF numbered FOR VALUES IN (1);
GRANT MAINTAIN ON rooms TO pg_monitor;
