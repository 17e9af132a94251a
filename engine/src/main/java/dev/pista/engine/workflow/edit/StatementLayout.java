package dev.pista.engine.workflow.edit;

import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes one statement and the comments ahead of it, choosing the line breaks and the space between its items. */
final class StatementLayout {
    private static final String INDENT = "    ";
    private static final Set<String> MODIFIERS = Keywords.words("""
            or replace unlogged foreign global local temp temporary materialized recursive""");
    private static final Set<String> TABLE_CLAUSES =
            Set.of("inherits", "partition", "using", "with", "without", "on", "tablespace", "server", "options");

    private final StringBuilder out;
    private final List<LayoutItem> items;
    private final String kind;
    /** The indent of the line on which each open parenthesis stands. */
    private final Deque<String> openIndents = new ArrayDeque<>();

    private final int firstCode;
    /** The parentheses around the elements of a table or type; both -1 if there are none. */
    private final int listOpen;

    private final int listClose;
    private String lineIndent = "";
    private boolean elementDue;

    StatementLayout(Chunk chunk, List<LayoutItem> written, StringBuilder out) {
        this.out = out;
        items = new ArrayList<>(written);
        kind = createdKind(chunk);
        firstCode = IntStream.range(0, items.size())
                .filter(i -> !items.get(i).isComment())
                .findFirst()
                .orElse(items.size());
        listOpen = findList();
        listClose = listOpen < 0 ? -1 : closeOf(listOpen);
        moveCommasAheadOfComments();
    }

    /** The word for what a statement creates, such as {@code view}; empty for any other statement. */
    static String createdKind(Chunk chunk) {
        int index = 1;
        while (MODIFIERS.contains(chunk.word(index))) {
            index++;
        }
        return chunk.has(0, "create") ? chunk.word(index) : "";
    }

    void write() {
        for (int i = 0; i < items.size(); i++) {
            LayoutItem item = items.get(i);
            int breaks = out.isEmpty() ? 0 : breaks(i);
            if (breaks > 0) {
                lineIndent = indent(i);
                out.append("\n".repeat(breaks)).append(lineIndent);
            } else if (!out.isEmpty() && hasSpace(i)) {
                out.append(' ');
            }
            out.append(item.text());
            passed(i);
        }
    }

    private void passed(int index) {
        LayoutItem item = items.get(index);
        if (item.type() == SqlParser.OPEN || item.type() == SqlParser.OPEN_BRACKET) {
            openIndents.push(index == listOpen ? "" : lineIndent);
        } else if (closes(item)) {
            openIndents.poll();
        }
        if (!item.isComment()) {
            elementDue = index == listOpen || isElementComma(index);
        }
    }

    private static boolean closes(LayoutItem item) {
        return item.type() == SqlParser.CLOSE || item.type() == SqlParser.CLOSE_BRACKET;
    }

    private boolean isElementComma(int index) {
        return index > listOpen
                && index < listClose
                && items.get(index).type() == SqlParser.COMMA
                && openIndents.size() == 1;
    }

    private int breaks(int index) {
        LayoutItem item = items.get(index);
        int written = Math.min(item.breaks(), 2);
        boolean afterLineComment = index > 0 && items.get(index - 1).type() == SqlParser.LINE_COMMENT;
        if (item.isComment()) {
            return afterLineComment ? Math.max(written, 1) : written;
        } else if (index == listClose) {
            return 1;
        } else if (item.type() == SqlParser.SEMICOLON || isElementComma(index)) {
            return afterLineComment ? 1 : index == firstCode ? written : 0;
        }
        boolean startsLine = index == firstCode || elementDue || afterLineComment || startsTableClause(index);
        return startsLine ? Math.max(written, 1) : written;
    }

    private boolean startsTableClause(int index) {
        return kind.equals("table")
                && listClose >= 0
                && index > listClose
                && openIndents.isEmpty()
                && TABLE_CLAUSES.contains(items.get(index).word())
                && !Set.of("values", "tablespace", "server", "using")
                        .contains(items.get(index - 1).word());
    }

    private String indent(int index) {
        LayoutItem item = items.get(index);
        String opener = openIndents.peek();
        if (index <= firstCode) {
            return "";
        } else if (opener != null && (item.type() != LayoutItem.BODY || elementDue)) {
            return closes(item) ? opener : opener + INDENT;
        } else if (opener == null && (kind.equals("function") || kind.equals("procedure"))) {
            return INDENT;
        }
        return index == listOpen || startsTableClause(index) ? "" : item.space();
    }

    private boolean hasSpace(int index) {
        LayoutItem item = items.get(index);
        if (item.isComment()) {
            return index == 0 || !item.space().isEmpty() || item.type() == SqlParser.LINE_COMMENT;
        }
        boolean tightAfter = index > 0
                && switch (items.get(index - 1).type()) {
                    case SqlParser.OPEN, SqlParser.OPEN_BRACKET, SqlParser.DOUBLE_COLON -> true;
                    default -> false;
                };
        return switch (item.type()) {
            case SqlParser.COMMA,
                    SqlParser.SEMICOLON,
                    SqlParser.CLOSE,
                    SqlParser.OPEN_BRACKET,
                    SqlParser.CLOSE_BRACKET,
                    SqlParser.DOUBLE_COLON -> false;
            default -> !tightAfter && !item.space().isEmpty();
        };
    }

    private int findList() {
        boolean isTable = kind.equals("table");
        if (!isTable && !kind.equals("type")) {
            return -1;
        }
        for (int i = firstCode; i < items.size(); i++) {
            String word = items.get(i).word();
            if (items.get(i).type() == SqlParser.OPEN) {
                return isTable
                                && IntStream.range(closeOf(i), items.size())
                                        .anyMatch(
                                                later -> items.get(later).word().equals("as"))
                        ? -1
                        : i;
            } else if (isTable
                    && (word.equals("for") || word.equals("with") || word.equals("by") || word.equals("default"))) {
                return -1;
            }
        }
        return -1;
    }

    private int closeOf(int open) {
        int depth = 0;
        for (int i = open; i < items.size(); i++) {
            depth += items.get(i).type() == SqlParser.OPEN ? 1 : items.get(i).type() == SqlParser.CLOSE ? -1 : 0;
            if (depth == 0) {
                return i;
            }
        }
        return items.size();
    }

    /** A comma at the start of a line joins the element before it, ahead of any comments between them. */
    private void moveCommasAheadOfComments() {
        for (int i = listOpen + 1; i < listClose; i++) {
            if (items.get(i).type() == SqlParser.COMMA) {
                int at = i;
                while (items.get(at - 1).isComment()) {
                    at--;
                }
                if (at < i) {
                    items.add(at, items.remove(i).withBreaks(0));
                }
            }
        }
    }
}
