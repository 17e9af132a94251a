/** Cuts a file into statements without parsing them, and after an edit cuts again only what changed. */
package dev.pista.engine.source.script;
