package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.Expression;

/** A check constraint of a table. One that is not enforced is not valid. */
record KnownCheck(Expression expression, boolean valid, boolean noInherit) {
    KnownCheck validated() {
        return new KnownCheck(expression, true, noInherit);
    }

    KnownCheck withColumnRenamed(String from, String to) {
        return new KnownCheck(Phrases.withColumnRenamed(expression, from, to), valid, noInherit);
    }
}
