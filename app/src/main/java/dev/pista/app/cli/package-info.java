/**
 * The {@code pista} command. It keeps no static state and reaches the outside only through a {@link
 * dev.pista.app.cli.Terminal}, so it can run inside a test. It never loads JavaFX.
 */
package dev.pista.app.cli;
