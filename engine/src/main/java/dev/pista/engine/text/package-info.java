/** SQL as text: tokens, quoting, and places in files. Everything else in the engine may use it. */
package dev.pista.engine.text;
