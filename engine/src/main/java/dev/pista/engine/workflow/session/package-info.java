/** Puts the stages together: files and a database in, an explained plan out. */
package dev.pista.engine.workflow.session;
