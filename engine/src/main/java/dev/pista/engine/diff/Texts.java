package dev.pista.engine.diff;

import dev.pista.engine.diff.spelling.Answer;
import dev.pista.engine.diff.spelling.Question;
import dev.pista.engine.diff.spelling.Speller;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Asks the speller about texts, in one batch where it can, and remembers whose texts nobody could compare. */
final class Texts {
    private final Speller speller;
    private final Speller.Context context;
    private final Declarations declared;
    private final Map<Question, Answer> answers = new HashMap<>();
    private final Set<ObjectId> unverified = new HashSet<>();
    private @Nullable List<Question> collected;

    /** How a comparison came out when each of its questions was taken to be answered with "the same". */
    private record Provisional<T>(T subject, boolean same, List<Question> questions) {}

    Texts(Speller speller, Speller.Context context, Declarations declared) {
        this.speller = speller;
        this.context = context;
        this.declared = declared;
    }

    /** Compares each subject, has all their questions answered at once, and returns those that may have changed. */
    <T> List<T> sift(List<T> subjects, Predicate<T> isSame) {
        List<Question> questions = new ArrayList<>();
        List<Provisional<T>> open = new ArrayList<>();
        collected = questions;
        for (T subject : subjects) {
            int first = questions.size();
            boolean same = isSame.test(subject);
            if (!same || questions.size() > first) {
                open.add(new Provisional<>(subject, same, List.copyOf(questions.subList(first, questions.size()))));
            }
        }
        collected = null;
        answers.putAll(speller.answer(new LinkedHashSet<>(questions), context));
        return open.stream()
                .filter(result -> !isConfirmed(result))
                .map(Provisional::subject)
                .toList();
    }

    private boolean isConfirmed(Provisional<?> result) {
        for (Question question : result.questions()) {
            if (answers.get(question) != Answer.SAME) {
                return false;
            }
        }
        return result.same();
    }

    /** Whether two optional texts of an object mean the same. */
    boolean same(ObjectId id, @Nullable Expression current, @Nullable Expression wanted, Asking asking) {
        if (current == null || wanted == null) {
            return current == null && wanted == null;
        }
        return isPlainlySame(current, wanted)
                || answer(id, path -> asking.question(current, wanted, path)) == Answer.SAME;
    }

    /** The same for defaults, where none may equal {@code NULL}. */
    boolean sameValue(ObjectId id, @Nullable Expression current, @Nullable Expression wanted, TypeRef type) {
        if (current == null
                && wanted != null
                && Tokens.of(wanted.sql()).stream().anyMatch(token -> token.is("null"))) {
            return answer(id, path -> new Question.Value(null, wanted, type, path)) == Answer.SAME;
        }
        return same(id, current, wanted, (before, after, path) -> new Question.Value(before, after, type, path));
    }

    Answer answer(ObjectId id, Function<List<String>, Question> asking) {
        // What is obvious is so under any search path.
        if (context.renames().isEmpty() && asking.apply(List.of()).isObvious()) {
            return Answer.SAME;
        }
        Question question = asking.apply(declared.searchPath(id));
        if (collected != null) {
            collected.add(question);
            return Answer.SAME;
        }
        Answer answer = answers.computeIfAbsent(
                question, open -> speller.answer(List.of(open), context).get(open));
        if (answer == Answer.UNVERIFIED) {
            unverified.add(id.kind() == Kind.DEFAULT ? id.withKind(Kind.COLUMN) : id);
        }
        return answer;
    }

    boolean isUnverified(ObjectId id) {
        return unverified.contains(id);
    }

    /** After a rename the same words may mean something else. */
    private boolean isPlainlySame(Expression current, Expression wanted) {
        return current.equals(wanted) && context.renames().isEmpty();
    }

    interface Asking {
        Question question(Expression current, Expression wanted, List<String> searchPath);
    }
}
