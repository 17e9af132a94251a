/** What the window can offer to write into the files. An offer changes no plan until the user takes it. */
package dev.pista.engine.workflow.suggest;
