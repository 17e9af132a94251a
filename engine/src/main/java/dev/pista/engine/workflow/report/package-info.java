/** Plans and comparisons for people to read elsewhere: as a page of HTML, or as Markdown for a pull request. */
package dev.pista.engine.workflow.report;
