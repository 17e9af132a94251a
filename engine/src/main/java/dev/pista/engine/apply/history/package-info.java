/** Local records of applies: one file for each, written as it runs. */
package dev.pista.engine.apply.history;
