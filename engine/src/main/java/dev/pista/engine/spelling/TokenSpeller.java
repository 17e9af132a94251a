package dev.pista.engine.spelling;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Compares texts without a server. What it cannot prove to be the same is {@link Answer#UNVERIFIED}. */
public final class TokenSpeller implements Speller {
    @Override
    public Map<Question, Answer> answer(Collection<Question> questions, Context context) {
        Map<Question, Answer> answers = new HashMap<>();
        questions.forEach(question -> answers.put(question, Answer.UNVERIFIED));
        return answers;
    }
}
