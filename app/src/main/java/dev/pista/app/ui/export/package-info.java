/** Hands the plan that is shown over: as a report, or as a migration for another tool. */
package dev.pista.app.ui.export;
