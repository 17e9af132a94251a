package dev.pista.engine.schema;

/** Anything that has an identity of its own and can be created and dropped. */
public sealed interface SchemaObject
        permits Namespace,
                Extension,
                UserType,
                DomainConstraint,
                Sequence,
                Routine,
                Table,
                View,
                TableMember,
                Publication,
                DefaultPrivileges,
                Definition {
    ObjectId id();
}
