package dev.pista.engine.plan.random;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Makes a failing pair smaller by taking decisions back, for as long as it fails in the same way. */
final class Shrinker {
    private static final List<UnaryOperator<Decision>> SIMPLIFICATIONS =
            List.of(decision -> Decision.SIMPLEST, decision -> new Decision(decision.before(), decision.before()));

    private final int version;
    private final Predicate<RandomPair> fails;
    private final Map<String, Boolean> tried = new HashMap<>();
    private RandomPair smallest;

    private Shrinker(RandomPair pair, int version, Predicate<RandomPair> fails) {
        this.version = version;
        this.fails = fails;
        smallest = pair;
        tried.put(pair.text(), true);
    }

    static RandomPair shrink(RandomPair pair, int version, Predicate<RandomPair> fails) {
        Shrinker shrinker = new Shrinker(pair, version, fails);
        for (UnaryOperator<Decision> simplification : SIMPLIFICATIONS) {
            shrinker.simplify(List.copyOf(shrinker.smallest.decisions().keySet()), simplification);
        }
        return shrinker.smallest;
    }

    /** Tries all the keys at once, and failing that each half. The later half goes first, since it uses the earlier. */
    private void simplify(List<String> keys, UnaryOperator<Decision> simplification) {
        Map<String, Decision> decisions = new LinkedHashMap<>(smallest.decisions());
        keys.forEach(key -> decisions.computeIfPresent(key, (same, decision) -> simplification.apply(decision)));
        RandomPair candidate = RandomPair.of(decisions, version);
        if (tried.computeIfAbsent(candidate.text(), text -> fails.test(candidate))) {
            smallest = candidate;
        } else if (keys.size() > 1) {
            simplify(keys.subList(keys.size() / 2, keys.size()), simplification);
            simplify(keys.subList(0, keys.size() / 2), simplification);
        }
    }
}
