CREATE EXTENSION btree_gist;
CREATE TABLE lease (
    flat integer CONSTRAINT has_flat NOT NULL,
    during daterange,
    rent integer CHECK (rent > 0) NOT ENFORCED,
    yearly integer GENERATED ALWAYS AS (rent * 12) VIRTUAL,
    PRIMARY KEY (flat, during WITHOUT OVERLAPS)
);
CREATE TABLE visit (flat integer, during daterange, FOREIGN KEY (flat, PERIOD during) REFERENCES lease (flat, PERIOD during));
CREATE TABLE stay (id integer GENERATED ALWAYS AS IDENTITY, day date) PARTITION BY RANGE (day);
CREATE TABLE other_stay PARTITION OF stay DEFAULT;
CREATE COLLATION quick (PROVIDER = builtin, LOCALE = 'C.UTF-8');
CREATE COLLATION ruled (PROVIDER = icu, LOCALE = 'und', RULES = '&a < g');
CREATE PUBLICATION everything FOR ALL TABLES WITH (publish_generated_columns = stored);
