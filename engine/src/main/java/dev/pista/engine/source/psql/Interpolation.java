package dev.pista.engine.source.psql;

import dev.pista.engine.text.Lexer;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Fills psql's variables into SQL. Strings, bodies, quoted names, comments and casts are left alone. */
final class Interpolation {
    private static final int DEEPEST = 32;

    private final String sql;
    private final PsqlSession session;
    private final List<String> expanding;
    private final StringBuilder result = new StringBuilder();
    private final List<SentText.Edit> edits = new ArrayList<>();
    /** For each open bracket, whether SQL itself has a use for a colon there: in a slice, or after a JSON key. */
    private final Deque<Boolean> takesColon = new ArrayDeque<>();

    private int copied;

    /** The names are those of the variables whose values the text is part of. */
    Interpolation(String sql, PsqlSession session, List<String> expanding) {
        this.sql = sql;
        this.session = session;
        this.expanding = expanding;
    }

    SentText run() {
        Lexer lexer = new Lexer(sql);
        Matcher reference = PsqlVariables.REFERENCE.matcher(sql);
        PsqlCommand sender = null;
        int previous = 0;
        for (int type = lexer.next(); type != SqlParser.EOF; type = lexer.next()) {
            int start = lexer.start();
            if (sql.charAt(start) == '\\') {
                String line = sql.substring(start).lines().findFirst().orElseThrow();
                sender = session.followInsideStatement(line);
                replace(start, start + line.length(), "");
                lexer.seek(copied);
            } else if (!session.isActive()) {
                if (type == SqlParser.SEMICOLON && !Tokens.of(result.toString()).isEmpty()) {
                    throw new PistaException(
                            "this statement ends in a branch of \\if that is not taken; put its semicolon after the \\endif");
                }
                replace(start, lexer.end(), "");
            } else if (type == SqlParser.PUNCTUATION
                    && reference.region(start, sql.length()).lookingAt()) {
                if (fillIn(reference)) {
                    lexer.seek(copied);
                }
            } else if (type == SqlParser.OPEN || type == SqlParser.OPEN_BRACKET) {
                takesColon.push(
                        type == SqlParser.OPEN_BRACKET || sql.regionMatches(true, previous, "json_object", 0, 11));
            } else if (type == SqlParser.CLOSE || type == SqlParser.CLOSE_BRACKET) {
                takesColon.poll();
            }
            previous = start;
        }
        return new SentText(result.append(sql, copied, sql.length()).toString(), List.copyOf(edits), sender);
    }

    private boolean fillIn(Matcher reference) {
        String name = PsqlVariables.name(reference);
        boolean isSqlsOwn =
                Boolean.TRUE.equals(takesColon.peek()) && !reference.group().startsWith(":{");
        if (expanding.contains(name) || (isSqlsOwn && !session.variables().mayBeSet(reference))) {
            return false;
        } else if (expanding.size() == DEEPEST) {
            throw new PistaException("psql variables refer to each other more than " + DEEPEST + " deep");
        }
        try {
            replace(reference.start(), reference.end(), value(reference, name));
        } catch (PistaException e) {
            throw new UnknownVariable(e, reference.start(), reference.end());
        }
        return true;
    }

    /** As in psql, a value that is not quoted may hold variables itself. */
    private String value(Matcher reference, String name) {
        String value = session.variables().replacement(reference);
        session.spend(value.length());
        if (reference.group(1) == null || value.indexOf(':') < 0) {
            return value;
        }
        List<String> deeper = Stream.concat(expanding.stream(), Stream.of(name)).toList();
        return new Interpolation(value, session, deeper).run().text();
    }

    private void replace(int start, int end, String text) {
        result.append(sql, copied, start).append(text);
        edits.add(new SentText.Edit(start, end, text.length()));
        copied = end;
    }
}
