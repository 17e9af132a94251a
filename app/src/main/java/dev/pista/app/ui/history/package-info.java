/** The History view: every apply, to search, read, export and revert. */
package dev.pista.app.ui.history;
