CREATE TABLE team (tenant integer, id integer, PRIMARY KEY (tenant, id), motto text UNIQUE NULLS NOT DISTINCT);
CREATE TABLE player (tenant integer, team integer, FOREIGN KEY (tenant, team) REFERENCES team ON DELETE SET NULL (team));
CREATE UNLOGGED SEQUENCE scratch;
CREATE VIEW teams WITH (security_invoker = true) AS SELECT id FROM team;
CREATE SCHEMA lib;
CREATE PUBLICATION some_teams FOR TABLE team (tenant, id) WHERE (tenant = 1);
CREATE PUBLICATION all_of_lib FOR TABLES IN SCHEMA lib;
