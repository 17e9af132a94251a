/** Takes a recorded run back: what is kept of its objects when it runs, and the plan from today's catalog to that. */
package dev.pista.engine.workflow.revert;
