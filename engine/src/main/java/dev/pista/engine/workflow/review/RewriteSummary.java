package dev.pista.engine.workflow.review;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import java.util.ArrayList;
import java.util.List;

/** What the steps of one online rewrite ask of the server and of its clients, in sentences. */
public record RewriteSummary(List<Step> steps) {
    private static final int MOST_NAMES = 3;

    public String disk() {
        Rewrite rewrite = requireNonNull(steps.get(0).rewrite()).rewrite();
        Long bytes = rewrite.bytes();
        return (rewrite.copies().stream().anyMatch(Rewrite.Copy::resumed)
                        ? "Goes on where an earlier apply stopped. "
                        : "")
                + "The copy needs "
                + (bytes == null
                        ? "as much disk space as the table and its indexes"
                        : "about " + Words.bytes(bytes) + " of disk space")
                + " until the swap.";
    }

    /** Who waits, and for how long. */
    public List<String> blocked() {
        List<String> sentences = new ArrayList<>();
        List<Step> slow = steps.stream()
                .filter(step -> Risk.of(step).level().compareTo(Risk.Level.LOW) >= 0)
                .toList();
        sentences.add((slow.isEmpty() ? "Clients read and write while the rows are copied. " : "")
                + "The swap blocks reads and writes on " + locked(Rewrite.Phase.SWAP)
                + (slow.isEmpty() ? " for a moment, however many rows there are." : "."));
        slow.stream().map(step -> Risk.of(step).sentence()).distinct().forEach(sentences::add);
        return sentences;
    }

    /** A few words on what some steps do to clients, such as {@code blocks writes for a moment}. */
    public static String effect(List<Step> steps) {
        Risk risk = Risk.highest(steps.stream().map(Risk::of));
        LockMode lock = risk.lock();
        return lock == null || !lock.blocksWrites()
                ? "blocks nothing"
                : (lock.blocksReads() ? "blocks reads and writes" : "blocks writes")
                        + (risk.longest() == null ? " for a moment" : " while it reads rows");
    }

    private String locked(Rewrite.Phase phase) {
        return Words.list(
                steps.stream()
                        .filter(step -> requireNonNull(step.rewrite()).phase() == phase)
                        .flatMap(step -> step.impact().effects().stream())
                        .filter(effect -> effect.lock().blocksReads())
                        .map(effect -> quote(effect.table().name()))
                        .distinct()
                        .toList(),
                MOST_NAMES);
    }
}
