/**
 * Random pairs of schemas, for the judges of the migration cases. A schema follows from named {@link
 * dev.pista.engine.plan.random.Choices}, and is valid whatever they are. So a pair is made by deciding some of them
 * twice, and a failing pair is shrunk by taking decisions back.
 */
package dev.pista.engine.plan.random;
