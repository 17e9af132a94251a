-- Settings that no CREATE statement gives, or that PostgreSQL copies from elsewhere unless it is told otherwise.
CREATE DOMAIN positive AS integer DEFAULT 1;
CREATE DOMAIN bare AS positive;
ALTER DOMAIN bare DROP DEFAULT;
CREATE DOMAIN barer AS bare;

CREATE TABLE plain (a integer, b text);
CREATE INDEX plain_idx ON plain (a, lower(b), (a + 1));
ALTER INDEX plain_idx ALTER COLUMN 2 SET STATISTICS 0;
ALTER INDEX plain_idx ALTER COLUMN 3 SET STATISTICS 500;

CREATE TABLE whole (k integer, a integer, PRIMARY KEY (k, a)) PARTITION BY LIST (k);
CREATE TABLE early PARTITION OF whole FOR VALUES IN (1);
CREATE TABLE middle PARTITION OF whole FOR VALUES IN (2) PARTITION BY LIST (a);
CREATE TABLE leaf PARTITION OF middle DEFAULT;
CREATE INDEX whole_idx ON whole (abs(a));
ALTER INDEX whole_idx ALTER COLUMN 1 SET STATISTICS 5;
ALTER INDEX middle_abs_idx ALTER COLUMN 1 SET STATISTICS 7;
ALTER INDEX leaf_abs_idx ALTER COLUMN 1 SET STATISTICS 5;
CREATE TABLE young PARTITION OF whole FOR VALUES IN (3);
ALTER INDEX early_pkey SET (fillfactor = 50);
ALTER INDEX leaf_pkey SET (fillfactor = 60);
ALTER INDEX young_abs_idx SET (fillfactor = 70);

CREATE MATERIALIZED VIEW summary AS SELECT a, b FROM plain;
ALTER MATERIALIZED VIEW summary ALTER a SET STATISTICS 20, ALTER a SET (n_distinct = 3), ALTER b SET STORAGE EXTERNAL,
    ALTER b SET COMPRESSION pglz;

CREATE UNLOGGED TABLE fleeting (id serial, n integer NOT NULL);
CREATE SEQUENCE fleeting_n_seq AS integer OWNED BY fleeting.n;
ALTER TABLE fleeting ALTER n SET DEFAULT nextval('fleeting_n_seq');
