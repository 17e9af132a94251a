/** What an editor needs to know about SQL that may be half typed: its colours, its completions, and where directives go. */
package dev.pista.engine.workflow.edit;
