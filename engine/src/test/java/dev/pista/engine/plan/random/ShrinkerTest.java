package dev.pista.engine.plan.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShrinkerTest {
    @Test
    void leavesOnlyWhatTheFailureNeeds() {
        Predicate<RandomPair> fails = pair -> pair.text().contains("CREATE STATISTICS");
        RandomPair large = IntStream.iterate(1, seed -> seed + 1)
                .mapToObj(seed -> RandomPair.of(new Dice(seed, 2), 18))
                .filter(fails)
                .findFirst()
                .orElseThrow();

        RandomPair small = Shrinker.shrink(large, 18, fails);

        assertThat(large.decisions()).hasSizeGreaterThan(30);
        assertThat(small.decisions()).hasSizeLessThanOrEqualTo(2);
        assertThat(small).matches(fails);
    }
}
