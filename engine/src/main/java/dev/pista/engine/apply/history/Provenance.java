package dev.pista.engine.apply.history;

import dev.pista.engine.source.files.WorkingTree;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Who ran an apply, from which state of the files, and why. What is not known is empty.
 *
 * @param person the account on this computer, after the name that git has for its user
 * @param commit the one that was checked out, in full
 * @param uncommitted the schema files that were not as that commit has them
 * @param note the user's own words, such as the number of a ticket
 * @param reverts the {@link ApplyRecord#id} of the run that this one takes back
 */
public record Provenance(String person, String commit, List<String> uncommitted, String note, String reverts) {
    public static final Provenance UNKNOWN = new Provenance("", "", List.of(), "", "");

    private static final int SHORT_COMMIT = 10;

    public Provenance {
        uncommitted = List.copyOf(uncommitted);
    }

    /**
     * Asks git, so it is not for a thread that must not wait.
     *
     * @param folder where relative paths start
     * @param files the schema files and folders that the plan is made from; none if it comes from elsewhere
     */
    public static Provenance of(Path folder, List<Path> files) {
        WorkingTree tree = WorkingTree.of(folder, files);
        String account = System.getProperty("user.name", "");
        String person = tree.author().isEmpty() || tree.author().equals(account)
                ? account
                : tree.author() + " (" + account + ")";
        return new Provenance(person, tree.commit(), tree.uncommitted(), "", "");
    }

    /** With files whose text in an editor was not even saved. */
    public Provenance withUnsaved(List<String> files) {
        List<String> all = Stream.concat(uncommitted.stream(), files.stream())
                .distinct()
                .sorted()
                .toList();
        return new Provenance(person, commit, all, note, reverts);
    }

    public Provenance withNote(String text) {
        return new Provenance(person, commit, uncommitted, text.strip(), reverts);
    }

    public Provenance reverting(String run) {
        return new Provenance(person, commit, uncommitted, note, run);
    }

    /** Such as {@code commit 3f2a9c1e07, with 2 uncommitted files}; empty if nothing is known of the files. */
    public String describeFiles() {
        String changed = uncommitted.size() + (uncommitted.size() == 1 ? " uncommitted file" : " uncommitted files");
        if (commit.isEmpty()) {
            return uncommitted.isEmpty() ? "" : changed;
        }
        return "commit " + commit.substring(0, Math.min(commit.length(), SHORT_COMMIT))
                + (uncommitted.isEmpty() ? "" : ", with " + changed);
    }

    Stream<String> words() {
        return Stream.concat(Stream.of(person, commit, note), uncommitted.stream());
    }
}
