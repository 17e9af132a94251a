/** Looking through all files of a project: text, and the declarations and uses of names. Its edits span files. */
package dev.pista.app.ui.search;
