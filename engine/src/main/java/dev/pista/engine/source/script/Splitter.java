package dev.pista.engine.source.script;

import dev.pista.engine.text.Lexer;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds where each statement ends, as psql does. */
public final class Splitter {
    /** How deep brackets and {@code CASE}s may nest. A chunk keeps no tokens from where it gets deeper. */
    public static final int MAX_DEPTH = 500;

    static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final Pattern COPY_FROM_FILE_ITSELF = Pattern.compile("(?i)\\\\copy\\b.*\\bfrom\\s+stdin\\b.*");
    private static final Pattern END_OF_DATA = Pattern.compile("(?<=[\\r\\n])\\\\\\.[ \\t]*(?=[\\r\\n]|\\z)");
    private static final List<String> CONFLICT_MARKERS = List.of("<<<<<<<", "=======", ">>>>>>>", "|||||||");

    private final String text;
    private final Lexer lexer;

    private int base;
    private List<Lexeme> code = new ArrayList<>();
    private List<Lexeme> comments = new ArrayList<>();
    private int codeEnd;
    private int brackets;
    private int cases;
    private int deepest;
    private boolean inAtomicBody;
    private boolean needsPsql;

    public Splitter(String text) {
        this.text = text;
        lexer = new Lexer(text);
    }

    /** The chunk that starts at an offset, which is 0 or the end of another chunk. */
    public Chunk chunkAt(int offset) {
        begin(offset);
        for (int type = lexer.next(); type != SqlParser.EOF; type = lexer.next()) {
            int start = lexer.start();
            int end = lexer.end();
            if (type == SqlParser.LINE_COMMENT || type == SqlParser.BLOCK_COMMENT) {
                comments.add(new Lexeme(type, start - base, end - base));
            } else if (type == SqlParser.SEMICOLON && !inAtomicBody && !(brackets > 0 && creates("rule"))) {
                return copiesFromFileItself() ? withData(end) : finish(Chunk.Form.SQL, end, true);
            } else if (text.charAt(start) == '\\' && (code.isEmpty() || sendsQuery(start))) {
                return psqlCommand(start);
            } else if (text.charAt(start) == '\\') {
                // A command inside a statement takes the rest of its line, whatever quotes and semicolons that holds.
                add(SqlParser.UNEXPECTED, start, lineEnd(start));
                lexer.seek(lineEnd(start));
            } else if (code.isEmpty() && isConflictMarker(text, start, end)) {
                add(SqlParser.UNEXPECTED, start, lineEnd(start));
                return finish(Chunk.Form.CONFLICT_MARKER, lineEnd(start), true);
            } else if (code.isEmpty() && text.charAt(start) == BYTE_ORDER_MARK) {
                // Files that were joined with cat keep their marks.
                lexer.seek(start + 1);
            } else {
                add(type, start, end);
            }
        }
        return finish(Chunk.Form.SQL, text.length(), false);
    }

    static boolean isConflictMarker(String text, int start, int end) {
        return end - start == 7
                && (start == 0 || text.charAt(start - 1) == '\n')
                && CONFLICT_MARKERS.contains(text.substring(start, end));
    }

    private void begin(int offset) {
        lexer.seek(offset);
        base = offset;
        code = new ArrayList<>();
        comments = new ArrayList<>();
        codeEnd = 0;
        brackets = 0;
        cases = 0;
        deepest = 0;
        needsPsql = false;
        inAtomicBody = false;
    }

    private void add(int type, int start, int end) {
        Lexeme lexeme = new Lexeme(type, start - base, end - base);
        codeEnd = lexeme.end();
        needsPsql |= (type == SqlParser.PUNCTUATION && end == start + 1) || text.charAt(start) == '\\';
        if (type == SqlParser.WORD) {
            lexeme.setText(lexer.word());
            countBlocks(lexeme);
        } else if (type == SqlParser.OPEN || type == SqlParser.OPEN_BRACKET) {
            brackets++;
        }
        deepest = Math.max(deepest, brackets + cases);
        // Seed data can be most of a file, and nothing reads its rows.
        boolean isRow = (brackets > 0 || type == SqlParser.COMMA)
                && !code.isEmpty()
                && code.get(0).is("insert")
                && !lexeme.is("create")
                && end < text.length();
        if (!isRow && deepest <= MAX_DEPTH) {
            code.add(lexeme);
        }
        if (type == SqlParser.CLOSE || type == SqlParser.CLOSE_BRACKET) {
            brackets--;
        }
    }

    private void countBlocks(Lexeme word) {
        Lexeme previous = code.isEmpty() ? null : code.get(code.size() - 1);
        if (previous == null || previous.lexerType() == SqlParser.DOT || previous.is("as")) {
            return;
        }
        if (word.is("case")) {
            cases++;
        } else if (word.is("end") && cases > 0) {
            cases--;
        } else if (word.is("end") || word.is("create")) {
            // No body holds CREATE, so one that lacks its END does not take the rest of the file with it.
            inAtomicBody = false;
        } else if (word.is("atomic") && previous.is("begin") && brackets == 0) {
            inAtomicBody = creates("function") || creates("procedure");
        }
    }

    private boolean creates(String kind) {
        return code.size() > 3
                && code.get(0).is("create")
                && code.get(code.get(1).is("or") ? 3 : 1).is(kind);
    }

    private boolean copiesFromFileItself() {
        return !code.isEmpty()
                && code.get(0).is("copy")
                && IntStream.range(1, code.size())
                        .anyMatch(i -> code.get(i - 1).is("from") && code.get(i).is("stdin"));
    }

    private boolean sendsQuery(int start) {
        return text.startsWith("\\g", start) && !text.startsWith("\\getenv", start);
    }

    private Chunk psqlCommand(int start) {
        int end = lineEnd(start);
        if (!code.isEmpty()) {
            needsPsql = true;
            return finish(Chunk.Form.PSQL_QUERY, end, true);
        }
        add(SqlParser.UNEXPECTED, start, end);
        return COPY_FROM_FILE_ITSELF.matcher(text).region(start, end).matches()
                ? withData(end)
                : finish(Chunk.Form.PSQL_COMMAND, end, true);
    }

    private Chunk withData(int from) {
        Matcher end = END_OF_DATA.matcher(text);
        boolean closed = end.find(from);
        return finish(Chunk.Form.COPY_DATA, closed ? end.end() : text.length(), closed);
    }

    private int lineEnd(int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
            end++;
        }
        return end;
    }

    private Chunk finish(Chunk.Form form, int end, boolean closed) {
        return new Chunk(
                form, text.substring(base, end), code, comments, codeEnd, closed, base == 0, deepest, needsPsql);
    }
}
