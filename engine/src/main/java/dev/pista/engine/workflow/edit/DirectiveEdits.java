package dev.pista.engine.workflow.edit;

import dev.pista.engine.schema.Directive;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.source.script.DirectiveLine;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.workflow.suggest.SpentDirective;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes directives into files, removes them, and explains those that are there. */
public final class DirectiveEdits {
    private static final String INDENT = "    ";

    private record Placed(Chunk chunk, int base) {}

    private DirectiveEdits() {}

    /**
     * The edit that puts a directive on a line of its own above the statement, column or constraint at an offset. What
     * shares its line with earlier code moves to a new one.
     *
     * @param directive what follows {@code pista:}
     */
    public static TextEdit above(String text, int offset, String directive) {
        return lineAbove(text, offset, DirectiveKind.PREFIX + directive);
    }

    /** Like {@link #above}, for a whole line such as a diagnostic's fix. */
    public static TextEdit lineAbove(String text, int offset, String directiveLine) {
        Placed statement = statementAt(text, 0, offset);
        int start = statement.base() + declarationStart(statement.chunk(), offset - statement.base());
        int lineStart = text.lastIndexOf('\n', start - 1) + 1;
        String before = text.substring(lineStart, start);
        String line = Quoting.comment(directiveLine.replaceFirst("^--\\s*", "")) + "\n";
        if (before.isBlank()) {
            return new TextEdit(lineStart, lineStart, before + line);
        }
        String indent =
                before.substring(0, before.length() - before.stripLeading().length());
        boolean opened = before.chars().filter(c -> c == '(').count()
                > before.chars().filter(c -> c == ')').count();
        String newIndent = opened ? indent + INDENT : indent;
        return new TextEdit(lineStart + before.stripTrailing().length(), start, "\n" + newIndent + line + newIndent);
    }

    /** The new text of each file that loses the lines of spent directives. */
    public static Map<String, String> without(List<SpentDirective> spent, List<SourceFile> files) {
        Map<String, String> changed = new LinkedHashMap<>();
        for (SourceFile file : files) {
            List<SpentDirective> own = spent.stream()
                    .filter(directive -> directive.position().file().equals(file.name()))
                    .sorted(Comparator.comparingInt(
                            directive -> directive.position().offset()))
                    .toList();
            List<TextEdit> cuts = new ArrayList<>();
            int from = 0;
            for (SpentDirective directive : own) {
                Placed statement =
                        statementAt(file.text(), from, directive.position().offset());
                from = statement.base();
                lineOf(directive, statement).ifPresent(comment -> {
                    int start = file.text().lastIndexOf('\n', statement.base() + comment.start()) + 1;
                    int end = file.text().indexOf('\n', statement.base() + comment.start());
                    cuts.add(new TextEdit(start, end < 0 ? file.text().length() : end + 1, ""));
                });
            }
            if (!cuts.isEmpty()) {
                changed.put(file.name(), TextEdit.applyAll(cuts, file.text()));
            }
        }
        return changed;
    }

    /** The directive of an enum's value stands inside the statement; any other, above its declaration. */
    private static Optional<Lexeme> lineOf(SpentDirective spent, Placed statement) {
        Chunk chunk = statement.chunk();
        int offset = spent.position().offset() - statement.base();
        int start = declarationStart(chunk, offset);
        int previousCode = chunk.code().stream()
                .mapToInt(Lexeme::end)
                .filter(end -> end <= start)
                .max()
                .orElse(0);
        return chunk.comments().stream()
                .filter(comment -> chunk.isFirstOnLine(comment.start()))
                .filter(comment -> spent.hint() instanceof Directive.ValueRenamedFrom
                        ? comment.start() > offset
                        : comment.start() >= previousCode && comment.start() < offset)
                .filter(comment -> DirectiveLine.of(chunk.textOf(comment))
                        .filter(line -> says(line, spent.hint()))
                        .isPresent())
                .reduce((earlier, later) -> later);
    }

    private static boolean says(DirectiveLine line, Directive hint) {
        DirectiveKind directive = line.directive().orElse(null);
        if (hint instanceof Directive.ValueRenamedFrom value) {
            return directive == DirectiveKind.RENAMED_FROM
                    && (line.argument().equals(value.old())
                            || Tokens.of(line.argument()).stream()
                                    .anyMatch(token -> token.value().equals(value.old())));
        }
        return (directive == DirectiveKind.RENAMED_FROM && hint instanceof Directive.RenamedFrom)
                || (directive == DirectiveKind.RETYPE_USING && hint instanceof Directive.RetypeUsing)
                || (directive == DirectiveKind.RETYPE_FROM && hint instanceof Directive.RetypeFrom)
                || (directive == DirectiveKind.BACKFILL && hint instanceof Directive.Backfill);
    }

    /** What the directive on a line does, and where it may stand; nothing if the line has none that is known. */
    public static Optional<String> help(String line) {
        return DirectiveLine.of(line.strip()).flatMap(DirectiveLine::directive).map(DirectiveEdits::help);
    }

    static String help(DirectiveKind directive) {
        return directive.usage() + "\n" + directive.help() + " It goes above " + directive.place() + ".";
    }

    /** The statement that holds the offset, looked for from the start of an earlier one. */
    private static Placed statementAt(String text, int from, int offset) {
        Splitter splitter = new Splitter(text);
        int base = from;
        Chunk chunk = splitter.chunkAt(base);
        while (base + chunk.text().length() <= offset && base + chunk.text().length() < text.length()) {
            base += chunk.text().length();
            chunk = splitter.chunkAt(base);
        }
        return new Placed(chunk, base);
    }

    /** Where the element of a list that holds the offset starts, or else the statement. */
    private static int declarationStart(Chunk chunk, int offset) {
        int start = offset;
        int depth = 0;
        for (int i = chunk.code().size() - 1; i >= 0; i--) {
            Lexeme lexeme = chunk.code().get(i);
            int type = lexeme.lexerType();
            if (lexeme.start() >= offset) {
                continue;
            }
            if (depth == 0 && (type == SqlParser.OPEN || type == SqlParser.COMMA)) {
                break;
            }
            depth += type == SqlParser.CLOSE || type == SqlParser.CLOSE_BRACKET ? 1 : 0;
            depth -= type == SqlParser.OPEN || type == SqlParser.OPEN_BRACKET ? 1 : 0;
            start = lexeme.start();
        }
        return start;
    }
}
