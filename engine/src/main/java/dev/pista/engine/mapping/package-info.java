/** Calling schemas by other names: in names, in expressions and in the bodies of routines. */
package dev.pista.engine.mapping;
