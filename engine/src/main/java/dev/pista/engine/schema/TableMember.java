package dev.pista.engine.schema;

/** An object that hangs on a table or view and goes when that goes. */
public sealed interface TableMember extends SchemaObject
        permits Column, ViewDefault, Constraint, Index, Statistics, Trigger, Rule, Policy {
    /** The table or view. */
    Name table();
}
