/** Rehearsal in the window: a plan run on a scratch copy, with measured locks beside the announced ones. */
package dev.pista.app.ui.rehearsal;
