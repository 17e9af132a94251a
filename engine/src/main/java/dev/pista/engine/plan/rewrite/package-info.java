/** The SQL of an online rewrite: the new table, the helpers that fill it and keep it in step, and the swap. */
package dev.pista.engine.plan.rewrite;
