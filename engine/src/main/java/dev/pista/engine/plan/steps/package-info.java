/**
 * Turns differences into ordered steps. Each kind of object has a class that writes its {@code PendingStep}s and says what
 * they need and provide; the order, the transaction groups and what a skipped drop holds back all follow from that.
 */
package dev.pista.engine.plan.steps;
