package dev.pista.engine.database.connect;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Asks a person for a password that a server wants and no other source has, once for each role on each server. */
public final class PasswordPrompt {
    private final Function<String, Optional<String>> person;
    private final Map<String, Optional<String>> answers = new ConcurrentHashMap<>();

    /** The function shows a question, and returns the answer if there is one. It may be called on any thread. */
    public PasswordPrompt(Function<String, Optional<String>> person) {
        this.person = person;
    }

    Optional<String> earlierAnswer(String user, Endpoint endpoint) {
        return answers.getOrDefault(question(user, endpoint), Optional.empty());
    }

    /** One question at a time, though connections are made in parallel. */
    synchronized Optional<String> ask(String user, Endpoint endpoint) {
        return answers.computeIfAbsent(
                question(user, endpoint), question -> person.apply(question).filter(answer -> !answer.isEmpty()));
    }

    private static String question(String user, Endpoint endpoint) {
        return "Password for user " + user + " at " + endpoint + ": ";
    }
}
