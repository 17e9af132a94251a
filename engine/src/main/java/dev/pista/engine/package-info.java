/** {@link dev.pista.engine.Pista} is the engine's documented API. The packages below it can change in any release. */
package dev.pista.engine;
