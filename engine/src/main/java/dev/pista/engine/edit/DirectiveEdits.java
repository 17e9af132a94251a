package dev.pista.engine.edit;

import dev.pista.engine.grammar.SqlLexer;
import dev.pista.engine.parse.script.Chunk;
import dev.pista.engine.parse.script.Directive;
import dev.pista.engine.parse.script.DirectiveLine;
import dev.pista.engine.parse.script.Lexeme;
import dev.pista.engine.parse.script.Splitter;
import dev.pista.engine.text.Quoting;
import java.util.Optional;

/** Writes directives into files, and explains those that are there. */
public final class DirectiveEdits {
    private static final String INDENT = "    ";

    private DirectiveEdits() {}

    /**
     * The edit that puts a directive on a line of its own above the statement, column or constraint at an offset. What
     * shares its line with earlier code moves to a new one.
     *
     * @param directive what follows {@code pista:}
     */
    public static TextEdit above(String text, int offset, String directive) {
        int start = declarationStart(text, offset);
        int lineStart = text.lastIndexOf('\n', start - 1) + 1;
        String before = text.substring(lineStart, start);
        String line = Quoting.comment("pista:" + directive) + "\n";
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

    /** What the directive on a line does, and where it may stand; nothing if the line has none that is known. */
    public static Optional<String> help(String line) {
        return DirectiveLine.of(line.strip()).flatMap(DirectiveLine::directive).map(DirectiveEdits::help);
    }

    static String help(Directive directive) {
        return directive.usage() + "\n" + directive.help() + " It goes above " + directive.place() + ".";
    }

    /** Where the element of a list that holds the offset starts, or else its statement. */
    private static int declarationStart(String text, int offset) {
        Splitter splitter = new Splitter(text);
        int base = 0;
        Chunk chunk = splitter.chunkAt(base);
        while (base + chunk.text().length() <= offset && base + chunk.text().length() < text.length()) {
            base += chunk.text().length();
            chunk = splitter.chunkAt(base);
        }
        int start = offset;
        int depth = 0;
        for (int i = chunk.code().size() - 1; i >= 0; i--) {
            Lexeme lexeme = chunk.code().get(i);
            int type = lexeme.lexerType();
            if (base + lexeme.start() >= offset) {
                continue;
            }
            if (depth == 0 && (type == SqlLexer.OPEN || type == SqlLexer.COMMA)) {
                break;
            }
            depth += type == SqlLexer.CLOSE || type == SqlLexer.CLOSE_BRACKET ? 1 : 0;
            depth -= type == SqlLexer.OPEN || type == SqlLexer.OPEN_BRACKET ? 1 : 0;
            start = base + lexeme.start();
        }
        return start;
    }
}
