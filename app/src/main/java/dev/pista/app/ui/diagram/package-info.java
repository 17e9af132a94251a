/** The diagram: its view, its page in Review, and the pane that Compare shows too. */
package dev.pista.app.ui.diagram;
