/** Lines a database up with what is declared, renames included, and finds the objects that differ. */
package dev.pista.engine.diff;
