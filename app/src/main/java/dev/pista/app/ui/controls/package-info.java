/** Controls that several features show. They hold no state of the workbench, and take their colours from the theme. */
package dev.pista.app.ui.controls;
