/** The lexer and parser that ANTLR generates from {@code src/main/antlr4}, and the code that the lexer builds on. */
package dev.pista.engine.text.grammar;
