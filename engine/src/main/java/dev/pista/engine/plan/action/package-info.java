/** Statements as typed values. Each gives its own SQL, and its locks are worked out from its fields, never from that text. */
package dev.pista.engine.plan.action;
