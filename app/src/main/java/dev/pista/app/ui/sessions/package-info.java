/** Other sessions that stand in a plan's way: how they are shown, and stopping one when the user says so. */
package dev.pista.app.ui.sessions;
