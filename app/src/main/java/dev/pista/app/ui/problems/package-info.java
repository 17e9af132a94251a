/** The list of the files' errors and warnings. */
package dev.pista.app.ui.problems;
