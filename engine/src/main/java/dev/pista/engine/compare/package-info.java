/** Two databases or sets of files side by side: how they differ, and the plan that removes some of the differences. */
package dev.pista.engine.compare;
