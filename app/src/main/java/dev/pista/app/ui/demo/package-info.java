/** The demo: a sample shop on a server of its own, and rivals that make an apply wait. */
package dev.pista.app.ui.demo;
