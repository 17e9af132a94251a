/**
 * Works out what each step locks, reads and rewrites, from its typed action and the catalog. The rules follow
 * PostgreSQL's own, version by version, and the migration cases hold them against a running server.
 */
package dev.pista.engine.plan.locks;
