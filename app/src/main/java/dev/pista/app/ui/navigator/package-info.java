/** Ways to a place in the project: its files, an outline of its objects, and a search by name. */
package dev.pista.app.ui.navigator;
