/** Cancellable work on the plan under review, whose result has a tab beside it. Preflight and rehearsal are such. */
package dev.pista.app.ui.jobs;
