/** The History view: every apply from the window, to search, read and export. */
package dev.pista.app.ui.history;
