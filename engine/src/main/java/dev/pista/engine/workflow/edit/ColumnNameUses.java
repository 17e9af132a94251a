package dev.pista.engine.workflow.edit;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.mapping.QueryText;
import dev.pista.engine.schema.mapping.RenamedColumns;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds where one statement certainly names a column of a table, or the copies that its partitions and children have. */
final class ColumnNameUses {
    private static final Set<String> BEFORE_OPERAND = Set.of(
            "and", "or", "not", "like", "ilike", "between", "case", "when", "then", "else", "from", "for", "in",
            "escape", "placing", "where", "by", "on", "period");
    private static final Set<String> BEFORE_OPTIONS = Set.of("with", "options", "set", "reset", "identity", "inherits");
    private static final Set<String> ON_A_TABLE = Set.of("index", "trigger");

    private final StatementTokens code;
    private final ObjectId old;
    private final String name;
    private final Schema declared;
    private final Set<Name> tables = new HashSet<>();

    ColumnNameUses(StatementTokens code, ObjectId old, String name, Schema declared) {
        this.code = code;
        this.old = old;
        this.name = name;
        this.declared = declared;
        tables.add(old.parentName());
        declared.descendants(old.parentName()).forEach(child -> tables.add(child.name()));
    }

    /** Whether the statement gives the table a column of the old name, which later ones then mean. */
    boolean declaresOldName() {
        return code.noun().equals("table")
                && code.relationAt(code.subject()).equals(old.parentName())
                && occurrences().anyMatch(at -> code.is(0, "create") ? startsElement(at) : isAdded(at));
    }

    /** Whether the statement creates or alters the column's table. */
    boolean isAboutItsTable() {
        return code.noun().equals("table") && tables.contains(code.relationAt(code.subject()));
    }

    /** The edits that put the new name in the place of the old one. */
    List<TextEdit> edits() {
        return code.noun().equals("policy")
                        || (code.is(0, "create") && code.noun().equals("view"))
                ? edits(code.queries(), code.context(declared))
                : occurrences()
                        .filter(this::namesIt)
                        .mapToObj(at ->
                                new TextEdit(code.get(at).start(), code.get(at).end(), quote(name)))
                        .toList();
    }

    /** For an expression over the table. */
    List<TextEdit> editsOf(String expression) {
        return edits(
                expression,
                new QueryText.Context(List.of(old.schema()), old.parentName(), declared::get, tables::contains));
    }

    private List<TextEdit> edits(String query, QueryText.Context context) {
        try {
            return new RenamedColumns(query, context, old, name, tables::contains).edits(false);
        } catch (QueryText.Unclear unclear) {
            return List.of();
        }
    }

    private IntStream occurrences() {
        return IntStream.range(0, code.size()).filter(at -> code.isName(at, old.name()));
    }

    private boolean namesIt(int at) {
        if (code.is(at + 1, ".")) {
            return false;
        } else if (code.is(at - 1, ".")) {
            return isQualifiedByItsTable(at);
        }
        int opener = code.opener(at);
        boolean listed = opener >= 0 && (code.is(at - 1, "(") || code.is(at - 1, ",") || code.is(at - 1, "period"));
        if (opener >= 0 && code.is(code.nameStart(opener - 1) - 1, "references")) {
            return listed && tables.contains(code.resolve(opener - 1));
        } else if (code.is(0, "grant") || code.is(0, "revoke")) {
            return listed && opener < code.find("on") && isGrantedAlone();
        } else if (code.is(0, "comment") || !tables.contains(tableAt(at))) {
            return false;
        } else if (opener >= 0) {
            return isOperand(at) && !isInOptions(at) && !code.noun().equals("trigger");
        }
        return switch (code.noun()) {
            case "table" -> code.is(at - 1, "alter") || (code.is(at - 1, "column") && code.is(at - 2, "alter"));
            case "trigger" -> at < code.find("on") && (code.is(at - 1, "of") || code.is(at - 1, ","));
            case "statistics" -> at > code.find("on") && at < code.find("from") && isOperand(at);
            case "index" -> at > code.find("where") && isOperand(at);
            default -> false;
        };
    }

    private boolean isQualifiedByItsTable(int at) {
        int start = code.nameStart(at);
        if (code.noun().equals("trigger") && start == at - 2 && (code.is(start, "new") || code.is(start, "old"))) {
            return tables.contains(tableAt(at));
        }
        boolean named = code.is(start - 1, "column")
                || (code.is(start - 1, "by") && code.is(start - 2, "owned"))
                || (code.is(at + 1, "%") && code.is(at + 2, "type"));
        boolean inExpression = code.opener(at) >= 0 && tables.contains(tableAt(at)) && isOperand(start, at);
        return (named || inExpression) && tables.contains(code.resolve(at - 2));
    }

    /** The table whose columns the bare names there are. */
    private Name tableAt(int at) {
        String noun = code.noun();
        if (ON_A_TABLE.contains(noun)) {
            return code.relationAt(code.find("on") + 1);
        } else if (noun.equals("publication")) {
            int outermost = at;
            while (code.opener(outermost) >= 0) {
                outermost = code.opener(outermost);
            }
            return code.relationAt(code.previous(outermost, Set.of("table", ",")) + 1);
        }
        return noun.equals("table")
                ? code.relationAt(code.subject())
                : noun.equals("statistics") ? code.relationAt(code.find("from") + 1) : Name.bare("");
    }

    /** A list of columns in a grant on several tables names a column of each. */
    private boolean isGrantedAlone() {
        int start = code.find("on") + 1;
        int end = code.nameEnd(code.is(start, "table") ? start + 1 : start);
        return tables.contains(code.resolve(end)) && !code.is(end + 1, ",");
    }

    private boolean isOperand(int at) {
        return isOperand(at, at);
    }

    /** A word counts only where an operand is due, since many columns are called like a type or a keyword. */
    private boolean isOperand(int start, int end) {
        Token before = code.get(start - 1);
        boolean due = before.type() == Token.Type.SYMBOL
                ? !Set.of(")", "]", "::", ".").contains(before.value())
                : BEFORE_OPERAND.contains(code.word(start - 1)) || (before.is("zone") && code.is(start - 3, "at"));
        boolean isField = code.is(start - 1, "(") && code.is(start - 2, "extract");
        boolean isCopied = before.is("like") && startsElement(start - 1);
        boolean isKeyword = before.is("by") && code.is(start - 2, "generated");
        return due
                && !(isField || isCopied || isKeyword)
                && !Set.of("(", ".", "=>", ":=").contains(code.word(end + 1))
                && code.get(end + 1).type() != Token.Type.STRING;
    }

    private boolean isInOptions(int at) {
        for (int opener = code.opener(at); opener >= 0; opener = code.opener(opener)) {
            if (BEFORE_OPTIONS.contains(code.word(opener - 1))) {
                return true;
            }
        }
        return false;
    }

    private boolean startsElement(int at) {
        int opener = code.opener(at);
        return code.is(0, "create")
                && code.noun().equals("table")
                && opener == code.nameEnd(code.subject()) + 1
                && (code.is(at - 1, "(") || code.is(at - 1, ","));
    }

    private boolean isAdded(int at) {
        return code.opener(at) < 0
                && Set.of("add", "column", "exists").contains(code.word(at - 1))
                && code.is(code.previous(at, Set.of("add", "alter", "drop")), "add");
    }
}
