/** The list of the files' errors and warnings, and of what lint and advice find, with their fixes. */
package dev.pista.app.ui.problems;
