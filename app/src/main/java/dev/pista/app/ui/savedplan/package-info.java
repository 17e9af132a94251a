/** Saved plans in the window: writing the one under review to a file, and reviewing and applying such a file. */
package dev.pista.app.ui.savedplan;
