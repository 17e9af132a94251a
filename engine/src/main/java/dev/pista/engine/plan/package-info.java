/** A plan as a value: what the window reviews, the command line prints, a file stores and the applier runs. */
package dev.pista.engine.plan;
