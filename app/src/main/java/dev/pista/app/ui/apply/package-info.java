/** Applying a reviewed plan: its options, the confirmation, live status, cancel and the report. */
package dev.pista.app.ui.apply;
