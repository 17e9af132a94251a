/** The frame of the window: menus, toolbar, theme, and the places where features put their views. */
package dev.pista.app.ui.shell;
