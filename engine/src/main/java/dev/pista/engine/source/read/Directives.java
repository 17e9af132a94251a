package dev.pista.engine.source.read;

import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.source.script.DirectiveLine;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.source.script.Suggestions;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The directives among a statement's comments. Readers take those that fit; the rest are reported. */
final class Directives {
    private static final Pattern NEAR_MISS =
            Pattern.compile("(?i)--+\\s*(?:pista|pistachio|pitsa|psita)\\s*[: -]\\s*([a-z-]+).*");

    /** A well-formed directive. */
    record Written(DirectiveKind directive, String argument, Span span) {}

    private final Source source;
    private final Consumer<ParsedStatement.Problem> problems;
    /** By the index of the token that they stand above. */
    private final Map<Integer, List<Written>> unused = new TreeMap<>();

    Directives(Source source, Consumer<ParsedStatement.Problem> problems) {
        this.source = source;
        this.problems = problems;
        Chunk chunk = source.chunk();
        int target = 0;
        for (Lexeme comment : chunk.comments()) {
            while (target < chunk.code().size() && isAhead(chunk.code().get(target), comment)) {
                target++;
            }
            if (comment.lexerType() == SqlParser.LINE_COMMENT) {
                read(comment, target);
            } else {
                checkInactive(comment);
            }
        }
    }

    /** A list may have its commas at the start of its lines, between a directive and what that is about. */
    private static boolean isAhead(Lexeme token, Lexeme comment) {
        return token.start() < comment.start() || token.lexerType() == SqlParser.COMMA;
    }

    /** Takes the directives of these kinds from above a token. */
    List<Written> takeWritten(int token, DirectiveKind... allowed) {
        List<Written> above = unused.isEmpty() ? null : unused.get(token);
        if (above == null) {
            return List.of();
        }
        List<Written> taken = above.stream()
                .filter(written -> List.of(allowed).contains(written.directive()))
                .toList();
        above.removeAll(taken);
        return taken;
    }

    /** Lets what stands above one token count for a later one. */
    void passOn(int token, int later) {
        List<Written> above = unused.remove(token);
        if (above != null) {
            unused.computeIfAbsent(later, index -> new ArrayList<>()).addAll(0, above);
        }
    }

    /** Lets the directives of one kind above a token count for each of several later ones. */
    void share(int token, List<Integer> later, DirectiveKind kind) {
        List<Written> taken = takeWritten(token, kind);
        later.forEach(
                index -> unused.computeIfAbsent(index, key -> new ArrayList<>()).addAll(taken));
    }

    void forgetUnused() {
        unused.clear();
    }

    void reportUnused() {
        for (List<Written> above : unused.values()) {
            above.forEach(written -> warn(
                    written.span(),
                    written.directive() + " has no effect here: it belongs above "
                            + written.directive().place()));
        }
    }

    private void read(Lexeme comment, int target) {
        String text = source.chunk().textOf(comment).stripTrailing();
        Span span = source.span(comment.start(), comment.start() + text.length());
        DirectiveLine line = DirectiveLine.of(text).orElse(null);
        if (line == null) {
            warnOfNearMiss(text, span);
            return;
        }
        String error = formError(line);
        if (error == null && !source.chunk().isFirstOnLine(comment.start())) {
            error = DirectiveKind.PREFIX + line.name() + " must be on a line of its own, above what it is about";
        } else if (error == null && target == source.chunk().code().size()) {
            error = DirectiveKind.PREFIX + line.name() + " has nothing after it to apply to";
        }
        if (error != null) {
            problems.accept(new ParsedStatement.Problem(Diagnostic.Severity.ERROR, error, span));
        } else {
            unused.computeIfAbsent(target, index -> new ArrayList<>())
                    .add(new Written(line.directive().orElseThrow(), line.argument(), span));
        }
    }

    private void checkInactive(Lexeme block) {
        Matcher line = Pattern.compile("(?m)^[ \\t]*(--.*)")
                .matcher(source.chunk().textOf(block).replace("*/", "  "));
        while (line.find()) {
            String error =
                    DirectiveLine.of(line.group(1)).map(Directives::formError).orElse(null);
            if (error != null) {
                Span span = source.span(block.start() + line.start(1), block.start() + line.end(1));
                problems.accept(new ParsedStatement.Problem(Diagnostic.Severity.ERROR, error, span));
            }
        }
    }

    private static @Nullable String formError(DirectiveLine line) {
        if (line.name().isEmpty()) {
            return line.argument().isEmpty()
                    ? "invalid directive: -- pista: (missing directive name)"
                    : "invalid directive: -- pista: " + StatementText.excerpt(line.argument())
                            + " (remove the space after the colon)";
        }
        DirectiveKind directive = line.directive().orElse(null);
        if (directive == null) {
            List<String> names = Arrays.stream(DirectiveKind.values())
                    .map(DirectiveKind::label)
                    .toList();
            return "unknown directive: " + DirectiveKind.PREFIX + StatementText.excerpt(line.name())
                    + Suggestions.nearest(line.name(), names)
                            .or(() -> names.stream()
                                    .filter(name -> name.startsWith(line.name()))
                                    .findFirst())
                            .map(name -> " (did you mean " + DirectiveKind.PREFIX + name + "?)")
                            .orElse("");
        } else if (!directive.takesArgument() && !line.argument().isEmpty()) {
            return directive + " does not accept arguments";
        }
        return directive.needsArgument() && line.argument().isEmpty()
                ? directive + " needs an argument: " + directive.usage()
                : null;
    }

    private void warnOfNearMiss(String comment, Span span) {
        Matcher miss = NEAR_MISS.matcher(comment);
        if (miss.matches()) {
            DirectiveKind.named(miss.group(1).toLowerCase(Locale.ROOT))
                    .ifPresent(directive -> warn(span, "this is only a comment (did you mean " + directive + "?)"));
        }
    }

    private void warn(Span span, String message) {
        problems.accept(new ParsedStatement.Problem(Diagnostic.Severity.WARNING, message, span));
    }
}
