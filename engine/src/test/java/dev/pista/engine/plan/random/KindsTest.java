package dev.pista.engine.plan.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.testing.Plans;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class KindsTest {
    @Test
    void randomSchemasHoldEveryKindOfObject() {
        // A column is a part of its table, and no object of a schema.
        Set<Kind> missing = EnumSet.complementOf(EnumSet.of(Kind.COLUMN));

        for (int seed = 1; seed <= 300 && !missing.isEmpty(); seed++) {
            String schema = RandomPair.of(new Dice(seed, 2), 18).asCase("seed").after();
            Plans.parse(schema)
                    .declarations()
                    .schema()
                    .objects()
                    .forEach(object -> missing.remove(object.id().kind()));
        }

        assertThat(missing).isEmpty();
    }
}
