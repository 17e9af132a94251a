package dev.pista.engine.plan.random;

/** The option that one choice takes in each schema of a pair. Option 0 is always the simplest. */
record Decision(int before, int after) {
    static final Decision SIMPLEST = new Decision(0, 0);

    /**
     * How a choice is drawn.
     *
     * @param unusual the probability of any option but the first
     * @param restlessness how readily the second schema draws again, from 0 for never to 1
     */
    record Odds(int options, double unusual, double restlessness) {}

    /** Gives the same decision each time that it is asked for one key. */
    interface Source {
        Decision decide(String key, Odds odds);
    }
}
