/** Findings that only a live database can give, read without writing, scanning or locking its tables. */
package dev.pista.engine.workflow.advice;
