/** The plan that follows the text: how it is kept up to date, and the panes that show it and its reverse. */
package dev.pista.app.ui.plan;
