package dev.pista.engine.plan;

import dev.pista.engine.schema.Name;

public record RelationLock(Name relation, LockMode lock) {}
