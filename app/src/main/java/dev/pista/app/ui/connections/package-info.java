/** Saved connections: their model and store, passwords, the editor, and the choice of the window's target. */
package dev.pista.app.ui.connections;
