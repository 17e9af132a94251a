package dev.pista.engine.plan;

import dev.pista.engine.model.Name;

public record RelationLock(Name relation, LockMode lock) {}
