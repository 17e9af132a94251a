package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Name;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Has a server explain the texts that tokens cannot tell apart, and compares their plans. It only reads, and needs one
 * round trip for any number of unchanged texts. What it has learnt is kept until the context brings another snapshot
 * of the database. One thread at a time may use it.
 */
public final class ServerSpeller implements Speller {
    /** Why two texts were found to be the same, and the relations that they read. */
    private record Proof(VisibleObjects.Basis basis, Set<Name> relations) {}

    /** What tokens alone make of a question: its answer, or else its texts, which are left for the server. */
    private record ByTokens(
            Question question,
            Proof proof,
            @Nullable Answer answer,
            @Nullable TextPair open) {}

    private final Probes probes;
    private Map<Question, Proof> proofs = new HashMap<>();
    private @Nullable Context last;
    private @Nullable Session session;

    public ServerSpeller(Connection connection) {
        probes = new Probes(connection, Probes.OnLock.WAIT);
    }

    @Override
    public Map<Question, Answer> answer(Collection<Question> questions, Context context) {
        Map<Question, Proof> earlier = proofs;
        if (session == null || !context.equals(last)) {
            boolean sameDatabase = last != null && last.current() == context.current();
            if (!sameDatabase) {
                probes.forget();
            }
            probes.trim();
            earlier = sameDatabase && requireNonNull(last).renames().equals(context.renames()) ? proofs : Map.of();
            proofs = new HashMap<>();
            session = new Session(new VisibleObjects(context), questions);
            last = context;
        }
        return session.answer(questions, earlier);
    }

    /** The work for one context. */
    private final class Session {
        private final VisibleObjects vocabulary;
        private final ChangedViews views;
        private final Map<Question, Proof> read = new HashMap<>();

        Session(VisibleObjects vocabulary, Collection<Question> questions) {
            this.vocabulary = vocabulary;
            views = new ChangedViews(
                    vocabulary,
                    questions.stream().map(Question::searchPath).findFirst().orElse(List.of()));
        }

        Map<Question, Answer> answer(Collection<Question> questions, Map<Question, Proof> earlier) {
            Map<Question, Answer> answers = new HashMap<>();
            List<Question> open = new ArrayList<>();
            for (Question question : questions) {
                if ((vocabulary.renames().isEmpty() && question.isObvious())
                        || stillProven(question, earlier.get(question))) {
                    answers.put(question, Answer.SAME);
                } else {
                    open.add(question);
                }
            }
            while (!open.isEmpty()) {
                settle(open, answers);
                open = readersOfChangedViews(open, answers);
            }
            return answers;
        }

        private boolean stillProven(Question question, @Nullable Proof proof) {
            boolean holds = proof != null && vocabulary.stillHolds(proof.basis());
            if (proof != null && holds) {
                proofs.put(question, proof);
                read.put(question, proof);
            }
            return holds;
        }

        private void settle(List<Question> questions, Map<Question, Answer> answers) {
            Map<Question, Inquiry> inquiries = new LinkedHashMap<>();
            // Most of the work is here. It needs no server, and no question depends on another.
            for (ByTokens first : questions.parallelStream().map(this::byTokens).toList()) {
                Question question = first.question();
                read.put(question, first.proof());
                if (first.answer() != null) {
                    give(question, first.answer(), answers);
                } else {
                    vocabulary.noteIn(first.proof().basis());
                    inquiries.put(question, new Inquiry(requireNonNull(first.open()), vocabulary, views, probes));
                }
            }
            while (!inquiries.isEmpty()) {
                inquiries.entrySet().removeIf(inquiry -> {
                    vocabulary.noteIn(requireNonNull(read.get(inquiry.getKey())).basis());
                    Answer answer = inquiry.getValue().answer();
                    if (answer != null) {
                        give(inquiry.getKey(), answer, answers);
                    }
                    return answer != null;
                });
                probes.runWanted();
            }
            vocabulary.noteIn(new VisibleObjects.Basis());
        }

        private ByTokens byTokens(Question question) {
            VisibleObjects.Basis basis = new VisibleObjects.Basis();
            VisibleObjects own = new VisibleObjects(vocabulary, basis);
            TokenProof tokens = new TokenProof(own, false);
            TextPair pair = TextPair.read(question, own).orElse(null);
            Proof proof = new Proof(basis, pair == null ? Set.of() : pair.relations());
            Answer answer = pair == null ? tokens.unreadable(question) : tokens.answer(pair);
            return new ByTokens(question, proof, answer, answer == null ? pair : null);
        }

        /** What rests on a changed view rests on more than its basis tells, so it is not kept. */
        private void give(Question question, Answer answer, Map<Question, Answer> answers) {
            answers.put(question, answer);
            Proof proof = requireNonNull(read.get(question));
            if (answer == Answer.SAME && proof.relations().stream().noneMatch(views::isChanged)) {
                proofs.put(question, proof);
            } else {
                proofs.remove(question);
            }
        }

        /** They were read against the columns that those views have now. */
        private List<Question> readersOfChangedViews(List<Question> settled, Map<Question, Answer> answers) {
            Set<Name> changed = new HashSet<>();
            for (Question question : settled) {
                if (question instanceof Question.ViewQuery view
                        && answers.get(view) != Answer.SAME
                        && views.add(view)) {
                    changed.add(view.declared().name());
                }
            }
            return changed.isEmpty()
                    ? List.of()
                    : read.entrySet().stream()
                            .filter(entry -> answers.containsKey(entry.getKey())
                                    && !Collections.disjoint(entry.getValue().relations(), changed))
                            .map(Map.Entry::getKey)
                            .toList();
        }
    }
}
