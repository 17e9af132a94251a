/** The tabs in which files are edited, with their highlighting, marks, completion, help and search. */
package dev.pista.app.ui.editor;
