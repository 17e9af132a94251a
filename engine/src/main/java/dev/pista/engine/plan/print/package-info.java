/** Plans, runs and mistakes in words: the text, script and JSON that both front ends show and export. */
package dev.pista.engine.plan.print;
