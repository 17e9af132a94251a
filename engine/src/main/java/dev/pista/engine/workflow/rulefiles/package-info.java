/** Runs the lint rules that users write for pistachio, in YAML and CEL. Nothing else may use the CEL library. */
package dev.pista.engine.workflow.rulefiles;
