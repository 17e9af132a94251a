/** The parser that ANTLR generates from {@code src/main/antlr4}, and the types of the tokens. */
package dev.pista.engine.text.grammar;
