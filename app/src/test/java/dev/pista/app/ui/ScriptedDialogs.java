package dev.pista.app.ui;

import dev.pista.app.ui.services.Dialogs;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Answers dialogs from a script, since a headless screen has no file chooser. */
public final class ScriptedDialogs implements Dialogs {
    private static final String FIRST_CHOICE = "(the first)";

    private final Queue<String> answers = new ConcurrentLinkedQueue<>();
    private final List<String> asked = new CopyOnWriteArrayList<>();

    /** Queues answers: the label of a button, a text or a path. A question without an answer is cancelled. */
    public void answer(Object... next) {
        Stream.of(next).map(Object::toString).forEach(answers::add);
    }

    /** Queues a yes, whatever its button says. */
    public void answerFirstChoice() {
        answers.add(FIRST_CHOICE);
    }

    /** The title and text of each dialog so far. */
    public List<String> asked() {
        return asked;
    }

    @Override
    public Optional<String> choose(String title, String text, List<String> choices) {
        return next(title + "\n" + text)
                .map(answer -> answer.equals(FIRST_CHOICE) ? choices.get(0) : answer)
                .filter(choices::contains);
    }

    @Override
    public boolean confirm(String title, String text, String verb) {
        return choose(title, text, List.of(verb)).isPresent();
    }

    @Override
    public void inform(String title, String text) {
        asked.add(title + "\n" + text);
    }

    @Override
    public Optional<String> askText(String title, String label, String initial) {
        return next(title + "\n" + label);
    }

    @Override
    public Optional<Path> chooseFolder(String title) {
        return next(title).map(Path::of);
    }

    @Override
    public Optional<Path> chooseFile(String title, String pattern) {
        return chooseFolder(title);
    }

    @Override
    public Optional<Path> chooseSaveFile(String title, String suggestedName) {
        return chooseFolder(title);
    }

    @Override
    public void reveal(Path path) {
        asked.add("Reveal " + path);
    }

    private Optional<String> next(String question) {
        asked.add(question);
        return Optional.ofNullable(answers.poll());
    }
}
