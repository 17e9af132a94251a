package dev.pista.engine.plan.random;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * The choices of one schema of a pair, each under a key. A key must stand for the same options in both schemas.
 *
 * @param side takes this schema's half of a decision
 */
record Choices(Decision.Source source, ToIntFunction<Decision> side, String prefix, double restlessness) {
    /** An object comes and goes less often than it changes, or little would be left to change. */
    private static final double PRESENCE = 0.5;

    private static final int DRAWS = 1000;

    Choices(Decision.Source source, ToIntFunction<Decision> side) {
        this(source, side, "", 1);
    }

    /** The choices about one object. */
    Choices of(String key) {
        return new Choices(source, side, prefix + key + " ", restlessness);
    }

    /** Choices that are the same in both schemas. */
    Choices fixed() {
        return new Choices(source, side, prefix, 0);
    }

    /** Choices that seldom differ, for changes that are mostly refused. */
    Choices steady() {
        return new Choices(source, side, prefix, 0.1);
    }

    /** Choices that differ less often than others, for changes that put all others in the shade. */
    Choices calm() {
        return new Choices(source, side, prefix, 0.5);
    }

    boolean has(String key, double probability) {
        return decide(key, 2, probability, PRESENCE) == 1;
    }

    /** A number below the bound. */
    int number(String key, int bound) {
        return decide(key, bound, 1 - 1.0 / bound, 1);
    }

    String pick(String key, String... options) {
        return options[number(key, options.length)];
    }

    /** The usual option or, with the given probability, one of the others. */
    String usually(String key, String usual, double probability, String... others) {
        int option = decide(key, others.length + 1, probability, 1);
        return option == 0 ? usual : others[option - 1];
    }

    /** One of the options with the given probability, or else nothing. */
    String maybe(String key, double probability, String... options) {
        return usually(key, "", probability, options);
    }

    /** One of a list that may differ between the schemas. The choice stays as long as its item does. */
    <T> T among(String key, List<T> items, Function<T, String> itemKey) {
        long draw = decide(key, DRAWS, 1, PRESENCE);
        return draw == 0
                ? items.get(0)
                : Collections.min(
                        items,
                        Comparator.comparingLong(item -> new SplittableRandom(
                                        (draw << 32) ^ itemKey.apply(item).hashCode())
                                .nextLong()));
    }

    private int decide(String key, int options, double unusual, double readiness) {
        return side.applyAsInt(
                source.decide(prefix + key, new Decision.Odds(options, unusual, restlessness * readiness)));
    }
}
