package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.literal;

import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One question that tokens could not settle. It is asked again after each batch of probes, until it has an answer. */
final class Inquiry {
    private final TextPair pair;
    private final VisibleObjects vocabulary;
    private final ChangedViews views;
    private final Probes probes;
    private final ProbeQueries queries;
    private final boolean sameFootprint;
    private final Map<ProbeMethod, List<Probe>> written = new EnumMap<>(ProbeMethod.class);

    Inquiry(TextPair pair, VisibleObjects vocabulary, ChangedViews views, Probes probes) {
        this.pair = pair;
        this.vocabulary = vocabulary;
        this.views = views;
        this.probes = probes;
        queries = new ProbeQueries(pair, vocabulary, views);
        sameFootprint = StoredReferences.same(pair, vocabulary);
    }

    /** Null while a probe is pending. */
    @Nullable
    Answer answer() {
        if (pair.question() instanceof Question.PartitionBound bound) {
            return BoundComparison.compare(bound, pair, vocabulary, probes);
        }
        Answer answer = sameFootprint ? comparePlans() : Answer.DIFFERENT;
        if (answer != null && answer != Answer.SAME && pair.question() instanceof Question.ViewQuery view) {
            return new ViewShape(view, pair, queries, vocabulary, views, probes).refine(answer);
        }
        return answer;
    }

    /** The next reading is tried only if the database's own text fails, so a typing mistake never reaches a real table. */
    private @Nullable Answer comparePlans() {
        List<Probe.Result> builtIns = builtInNamesakes();
        Answer unread = Answer.UNVERIFIED;
        boolean callsInDoubt = builtIns.stream().anyMatch(found -> !found.text().isEmpty()) || callsAsAField();
        for (ProbeMethod reading : ProbeMethod.values()) {
            if (!queries.canRead(reading) || (reading.isDisguised() && callsInDoubt)) {
                continue;
            }
            List<Probe> both =
                    written.computeIfAbsent(reading, way -> List.of(queries.current(way), queries.declared(way)));
            Probe.Result current = probes.ask(both.get(0));
            Probe.Result declared = probes.ask(both.get(1));
            if (current.isPending() || declared.isPending() || builtIns.stream().anyMatch(Probe.Result::isPending)) {
                return null;
            }
            if (!current.failed()) {
                return declared.failed() ? Answer.DIFFERENT : compare(current.text(), declared.text(), reading);
            }
            unread = declared.failed() ? unread : Answer.DIFFERENT;
        }
        // With no built-in namesake, a bare call can only mean the schema's routine, and tokens may settle it after
        // all.
        boolean sameTokens = !callsInDoubt && new TokenProof(vocabulary, true).answer(pair) == Answer.SAME;
        return sameTokens ? Answer.SAME : unread;
    }

    private Answer compare(String current, String declared, ProbeMethod reading) {
        if (!Plans.same(current, declared)
                || (reading.usesRealTables() && !StoredReferences.testSameColumnsForNull(pair))) {
            return Answer.DIFFERENT;
        }
        // A real table may be pruned for being empty today. A stand-in is pruned only by the text's own constants.
        boolean proven = !Plans.isPruned(current) || (!reading.usesRealTables() && Constants.areWrittenAlike(pair));
        return proven ? Answer.SAME : Answer.UNVERIFIED;
    }

    /** As {@code person.full_name} calls {@code full_name(person)}. */
    private boolean callsAsAField() {
        Set<String> called = new HashSet<>();
        Parts.all(pair.current(), Part.Call.class)
                .forEach(call -> called.add(call.routine().name()));
        Parts.all(pair.declared(), Part.Call.class)
                .forEach(call -> called.remove(call.routine().name()));
        return !called.isEmpty();
    }

    /** A bare call may mean a built-in function rather than the schema's, and then only the server can choose. */
    private List<Probe.Result> builtInNamesakes() {
        return Parts.all(pair.both(), Part.Call.class).stream()
                .filter(call -> !call.qualified())
                .map(call ->
                        "SELECT 'found' FROM pg_catalog.pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace AND proname = "
                                + literal(call.routine().name()))
                .map(sql -> probes.ask(new Probe(sql, List.of())))
                .toList();
    }
}
