package dev.pista.engine.plan.random;

import java.util.SplittableRandom;

/**
 * Draws each decision from the seed and its own key, so that a new choice in the generator leaves the others alone.
 *
 * @param fullness scales the probability of each object or trait that a schema may have or lack
 */
record Dice(int seed, double fullness) implements Decision.Source {
    /** The share of its choices that the second schema makes anew. */
    private static final double[] UPHEAVAL = {0.2, 0.35, 0.5, 0.8};

    @Override
    public Decision decide(String key, Decision.Odds odds) {
        SplittableRandom random = new SplittableRandom(new SplittableRandom(seed).nextLong() ^ key.hashCode());
        int before = draw(random, odds);
        boolean again = random.nextDouble() < UPHEAVAL[Math.floorMod(seed, UPHEAVAL.length)] * odds.restlessness();
        return new Decision(before, again ? draw(random, odds) : before);
    }

    private int draw(SplittableRandom random, Decision.Odds odds) {
        return random.nextDouble() < odds.unusual() * (odds.options() == 2 ? fullness : 1)
                ? random.nextInt(1, odds.options())
                : 0;
    }
}
