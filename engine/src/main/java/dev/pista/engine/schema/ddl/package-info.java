/** The model as DDL text. Whole statements end in a semicolon; clauses do not. */
package dev.pista.engine.schema.ddl;
