CREATE SCHEMA app;
CREATE TABLE parents (a int, b int, scaled numeric(3, -1), UNIQUE NULLS NOT DISTINCT (a, b));
CREATE TABLE children (a int, b int, FOREIGN KEY (a, b) REFERENCES parents (a, b) ON DELETE SET NULL (b));
CREATE UNIQUE INDEX ON children (a) NULLS NOT DISTINCT;
CREATE UNLOGGED SEQUENCE quick;
CREATE VIEW invoked WITH (security_invoker = true) AS SELECT a FROM parents;
CREATE PUBLICATION filtered FOR TABLE parents (b, a) WHERE (a > 0), children;
CREATE PUBLICATION by_schema FOR TABLES IN SCHEMA public, app;
