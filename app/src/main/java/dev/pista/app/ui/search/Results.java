package dev.pista.app.ui.search;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.edit.ChangedLine;
import java.util.List;
import java.util.Map;

/**
 * What a search has found, or what an edit of several files would change.
 *
 * @param summary a sentence about them, or why there are none
 * @param read the texts that they were worked out from, by file
 * @param edited the new text of each file that the edit changes; empty if there is no edit
 */
record Results(String summary, List<Hit> hits, Map<String, String> read, Map<String, String> edited) {
    static Results none(String summary) {
        return new Results(summary, List.of(), Map.of(), Map.of());
    }

    static List<Hit> preview(Map<String, String> read, Map<String, String> edited) {
        return edited.entrySet().stream()
                .flatMap(file -> ChangedLine.between(read.getOrDefault(file.getKey(), ""), file.getValue()).stream()
                        .map(line -> Hit.of(file.getKey(), line)))
                .toList();
    }

    /** Such as {@code 12 lines in 3 files}. */
    static String count(List<Hit> hits, String noun) {
        long files = hits.stream().map(hit -> hit.position().file()).distinct().count();
        return Words.count(hits.size(), noun) + " in " + Words.count(files, "file");
    }
}
