/** The entry point, which joins the command line to the window without either knowing the other. */
package dev.pista.app;
