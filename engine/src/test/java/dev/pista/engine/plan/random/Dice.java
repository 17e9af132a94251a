package dev.pista.engine.plan.random;

import java.util.SplittableRandom;

/** Draws each decision from the seed and its own key, so that a new choice in the generator leaves the others alone. */
record Dice(int seed) implements Decision.Source {
    /** The share of its choices that the second schema makes anew. */
    private static final double[] UPHEAVAL = {0.2, 0.35, 0.5, 0.8};

    @Override
    public Decision decide(String key, Decision.Odds odds) {
        SplittableRandom random = new SplittableRandom(new SplittableRandom(seed).nextLong() ^ key.hashCode());
        int before = draw(random, odds);
        boolean again = random.nextDouble() < UPHEAVAL[Math.floorMod(seed, UPHEAVAL.length)] * odds.restlessness();
        return new Decision(before, again ? draw(random, odds) : before);
    }

    private static int draw(SplittableRandom random, Decision.Odds odds) {
        return random.nextDouble() < odds.unusual() ? random.nextInt(1, odds.options()) : 0;
    }
}
