/** The Compare view: two sides, their differences as a tree, as DDL and as a diagram, and syncing those that are ticked. */
package dev.pista.app.ui.compare;
