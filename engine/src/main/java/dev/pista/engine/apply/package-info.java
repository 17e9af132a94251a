/** Runs a plan: exclusion, transactions, timeouts and retries, as a stream of events that can be cancelled. */
package dev.pista.engine.apply;
