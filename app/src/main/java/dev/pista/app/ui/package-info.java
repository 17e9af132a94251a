/** The window. This package starts it and wires its features together; each feature has a package below. */
package dev.pista.app.ui;
