/** Decides whether two texts differ in meaning or only in spelling, by asking the server where tokens cannot tell. */
package dev.pista.engine.diff.spelling;
