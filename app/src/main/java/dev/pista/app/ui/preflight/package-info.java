/** Preflight in the window: the sessions, owners and rows that stand in a plan's way. */
package dev.pista.app.ui.preflight;
