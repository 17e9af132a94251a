package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * Compares texts without a server. It sees through spacing, case, quoting, needless parentheses, aliases of types,
 * qualified names, pending renames and the commonest of the server's rewrites. Anything else is
 * {@link Answer#UNVERIFIED}.
 */
public final class TokenSpeller implements Speller {
    @Override
    public Map<Question, Answer> answer(Collection<Question> questions, Context context) {
        VisibleObjects vocabulary = new VisibleObjects(context);
        Map<Question, Answer> answers = new HashMap<>();
        questions.forEach(question -> answers.put(question, answer(question, vocabulary)));
        return answers;
    }

    private static Answer answer(Question question, VisibleObjects vocabulary) {
        TokenProof proof = new TokenProof(vocabulary, true);
        TextPair pair = TextPair.read(question, vocabulary).orElse(null);
        Answer answer = pair == null ? proof.unreadable(question) : proof.answer(pair);
        if (answer != null) {
            return answer;
        }
        return question instanceof Question.ViewQuery view
                        && !ShapeGuess.keepsColumns(view, requireNonNull(pair), vocabulary)
                ? Answer.RESHAPED
                : Answer.UNVERIFIED;
    }
}
