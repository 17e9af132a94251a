-- Objects that need each other.
CREATE TABLE hen (id integer PRIMARY KEY, egg integer);
CREATE TABLE egg (id integer PRIMARY KEY, hen integer REFERENCES hen, twin integer REFERENCES egg);
ALTER TABLE hen ADD FOREIGN KEY (egg) REFERENCES egg;

CREATE TABLE counter (n bigint);
CREATE FUNCTION next_count() RETURNS bigint LANGUAGE sql BEGIN ATOMIC SELECT count(*) + 1 FROM counter; END;
CREATE FUNCTION is_sane(counter) RETURNS boolean LANGUAGE sql IMMUTABLE RETURN $1.n > 0;
ALTER TABLE counter ALTER COLUMN n SET DEFAULT next_count(), ADD CONSTRAINT sane CHECK (is_sane(counter));

CREATE DOMAIN even AS integer;
CREATE FUNCTION is_even(even[]) RETURNS boolean LANGUAGE sql IMMUTABLE AS 'SELECT true';
ALTER DOMAIN even ADD CONSTRAINT checked CHECK (is_even(NULL));

CREATE TABLE member (id integer, club integer);
CREATE VIEW my_clubs AS SELECT club FROM member;
CREATE POLICY fellows ON member USING (club IN (SELECT club FROM my_clubs));

CREATE FUNCTION a_reads_later() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM member';
