/**
 * The syntax tree of expressions, queries and routine bodies; {@link dev.pista.engine.text.syntax.Syntax} is the way in. The
 * parser is lenient: it keeps what it does not know as tokens, and leaves it to the server to refuse bad grammar.
 */
package dev.pista.engine.text.syntax;
