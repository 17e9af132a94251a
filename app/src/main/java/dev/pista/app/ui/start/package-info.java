/** Ways into a project: the start screen, and making files from a database or from scripts. */
package dev.pista.app.ui.start;
