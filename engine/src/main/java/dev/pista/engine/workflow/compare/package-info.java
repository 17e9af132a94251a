/** Two databases or sets of files side by side: reading them, and listing and printing how they differ. */
package dev.pista.engine.workflow.compare;
