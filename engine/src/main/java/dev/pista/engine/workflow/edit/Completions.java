package dev.pista.engine.workflow.edit;

import dev.pista.engine.schema.Hazard;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.source.script.DirectiveKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What could be typed at a caret.
 *
 * @param start where the word that a proposal replaces starts; it ends at the caret
 */
public record Completions(int start, List<Proposal> proposals) {
    private static final int MAX_PROPOSALS = 200;
    private static final Pattern DIRECTIVE_NAME = Pattern.compile("--[ \\t]*pista:([a-z-]*)");
    private static final Pattern DIRECTIVE_START = Pattern.compile("--[ \\t]*([a-z]*)");
    private static final Pattern HAZARD = Pattern.compile("--[ \\t]*pista:refuse-hazard (?:.*[ ,])?([a-z-]*)");

    /**
     * One thing to type.
     *
     * @param detail what it is, in a word or two
     * @param help empty if there is no more to say
     */
    public record Proposal(String text, String detail, String help) {
        Proposal(String text, String detail) {
            this(text, detail, "");
        }
    }

    public Completions {
        proposals = List.copyOf(proposals);
    }

    /**
     * The proposals for a caret in a text that starts where a statement may.
     *
     * @param known what the project declares
     */
    public static Completions at(String text, int caret, Schema known) {
        for (Highlight highlight : Highlighting.of(text)) {
            boolean isComment =
                    highlight.style() == Highlight.Style.COMMENT || highlight.style() == Highlight.Style.DIRECTIVE;
            if (isComment && highlight.start() < caret && caret <= highlight.end()) {
                return inComment(text.substring(highlight.start(), caret), caret);
            }
            if (highlight.style() == Highlight.Style.STRING && highlight.start() < caret && caret < highlight.end()) {
                return new Completions(caret, List.of());
            }
        }
        int start = caret;
        while (start > 0 && (Character.isLetterOrDigit(text.charAt(start - 1)) || text.charAt(start - 1) == '_')) {
            start--;
        }
        return matching(
                text.substring(start, caret), caret, new CompletionPlace(text, start, caret, known).proposals());
    }

    private static Completions inComment(String comment, int caret) {
        Matcher hazard = HAZARD.matcher(comment);
        if (hazard.matches()) {
            return matching(
                    hazard.group(1),
                    caret,
                    Stream.of(Hazard.values()).map(kind -> new Proposal(kind.label(), "hazard")));
        }
        Matcher name = DIRECTIVE_NAME.matcher(comment);
        if (name.matches()) {
            return matching(name.group(1), caret, directives(""));
        }
        Matcher start = DIRECTIVE_START.matcher(comment);
        return start.matches()
                ? matching(start.group(1), caret, directives("pista:"))
                : new Completions(caret, List.of());
    }

    private static Stream<Proposal> directives(String prefix) {
        return Stream.of(DirectiveKind.values())
                .map(directive -> new Proposal(
                        prefix + directive.label() + (directive.needsArgument() ? " " : ""),
                        "directive",
                        DirectiveEdits.help(directive)));
    }

    /** Those that start with what was typed, and then those with a later part that does. */
    private static Completions matching(String typed, int caret, Stream<Proposal> candidates) {
        String prefix = typed.toLowerCase(Locale.ROOT);
        Map<String, Proposal> first = new LinkedHashMap<>();
        Map<String, Proposal> later = new LinkedHashMap<>();
        candidates.forEach(proposal -> {
            String name = proposal.text().toLowerCase(Locale.ROOT).replace("\"", "");
            if (name.startsWith(prefix)) {
                first.putIfAbsent(proposal.text(), proposal);
            } else if (Stream.of(".", "_", ":").anyMatch(separator -> name.contains(separator + prefix))) {
                later.putIfAbsent(proposal.text(), proposal);
            }
        });
        return new Completions(
                caret - typed.length(),
                Stream.concat(first.values().stream(), later.values().stream())
                        .limit(MAX_PROPOSALS)
                        .toList());
    }
}
