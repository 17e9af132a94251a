/** The Environments view: the state of every target, promotion and its rollout, and editing environments. */
package dev.pista.app.ui.environments;
