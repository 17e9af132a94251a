/**
 * Parses one statement and turns it into instructions for a draft, with one reader for each family of statements. No
 * parse-tree type leaves this package.
 */
package dev.pista.engine.source.read;
