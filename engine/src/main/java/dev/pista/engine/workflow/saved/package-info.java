/** Plans that are reviewed now and applied later: their file, and the check that the database has not moved on. */
package dev.pista.engine.workflow.saved;
