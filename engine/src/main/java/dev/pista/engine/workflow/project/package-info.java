/**
 * The options of a run, and {@code pista.yml}, which stores them. The command line and the window both go through
 * {@link dev.pista.engine.workflow.project.Config}, so they plan alike.
 */
package dev.pista.engine.workflow.project;
