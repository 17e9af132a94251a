/** The state that features share: the open project and its texts, the chosen database, and the plan under review. */
package dev.pista.app.ui.workspace;
