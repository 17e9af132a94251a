/** What the front ends call: the stages of the engine, put together once for all of them. */
package dev.pista.engine.workflow;
