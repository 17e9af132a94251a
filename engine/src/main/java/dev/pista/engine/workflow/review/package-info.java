/** A plan as people review it: its risks, its items and tables, each object before and after, and leaving changes out. */
package dev.pista.engine.workflow.review;
