package dev.pista.engine.edit;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Schema;
import dev.pista.engine.model.Table;
import dev.pista.engine.text.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds where one statement certainly names a column of a table, or the copies that its partitions and children have. */
final class ColumnNameUses {
    private static final Set<String> BEFORE_OPERAND = Set.of(
            "and",
            "or",
            "not",
            "like",
            "ilike",
            "between",
            "case",
            "when",
            "then",
            "else",
            "from",
            "for",
            "in",
            "escape",
            "placing",
            "select",
            "distinct",
            "where",
            "having",
            "by",
            "on",
            "period");
    private static final Set<String> BEFORE_OPTIONS = Set.of("with", "options", "set", "reset", "identity", "inherits");
    private static final Set<String> ON_A_TABLE = Set.of("index", "policy", "trigger");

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
        List<TextEdit> edits = new ArrayList<>();
        if (code.is(0, "create") && code.noun().equals("view")) {
            inView(edits);
        } else {
            occurrences().filter(this::namesIt).forEach(at -> edits.add(replace(at, quote(name))));
        }
        return edits;
    }

    /** For tokens that are one expression over the table. */
    List<TextEdit> editsOfExpression() {
        return occurrences()
                .filter(at -> (at == 0 && !code.is(1, "(")) || isOperand(at))
                .mapToObj(at -> replace(at, quote(name)))
                .toList();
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
            return isOperand(at) && !isInOptionsOrSubquery(at) && !code.noun().equals("trigger");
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

    private boolean isInOptionsOrSubquery(int at) {
        for (int opener = code.opener(at); opener >= 0; opener = code.opener(opener)) {
            if (BEFORE_OPTIONS.contains(code.word(opener - 1))
                    || code.is(opener + 1, "select")
                    || code.is(opener + 1, "with")) {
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

    /**
     * Only in a query of one {@code SELECT}, where the scope of each name is plain. The view's own columns keep their
     * names, as they do when PostgreSQL renames the table's.
     */
    private void inView(List<TextEdit> edits) {
        Map<String, Name> sources = new HashMap<>();
        int selects = 0;
        for (int at = 0; at < code.size(); at++) {
            selects += code.is(at, "select") ? 1 : 0;
            if (code.is(at, "natural") || (code.is(at, "using") && code.is(at + 1, "(") && listsOldName(at + 1))) {
                return;
            } else if (code.get(at).isName() && !code.is(at, "only") && code.startsFromItem(at)) {
                int end = code.nameEnd(at);
                int alias = code.is(end + 1, "as") ? end + 2 : end + 1;
                boolean aliased = code.get(alias).isName() && !code.isKeyword(alias);
                boolean renamesColumns = code.is(end + 1, "(") || (aliased && code.is(alias + 1, "("));
                sources.put(
                        code.get(aliased ? alias : end).value(), renamesColumns ? Name.bare("") : code.resolve(end));
            }
        }
        if (selects != 1) {
            return;
        }
        boolean bareIsCertain =
                sources.values().stream().filter(tables::contains).count() == 1
                        && sources.values().stream().map(declared::table).allMatch(this::lacksOldName);
        boolean isOutputName = occurrences().anyMatch(at -> code.is(at - 1, "as"));
        int query = code.find("as");
        occurrences().filter(at -> at > query).forEach(at -> {
            int start = code.nameStart(at);
            boolean ordering = code.is(code.previous(at, Set.of("select", "order")), "order");
            boolean certain = start < at
                    ? tables.contains(sources.get(code.get(at - 2).value()))
                    : bareIsCertain && !(ordering && isOutputName);
            if (certain && isOperand(start, at) && !code.startsFromItem(start)) {
                edits.add(replace(at, quote(name)));
                keepOutputName(start, at, edits);
            }
        });
    }

    /** An item of the select list that is the column, cast or not, takes its name from it. */
    private void keepOutputName(int start, int at, List<TextEdit> edits) {
        int end = at;
        while (code.is(end + 1, "::")) {
            end = code.endOfType(end + 2);
        }
        boolean startsItem = Set.of("select", "distinct", ",").contains(code.word(start - 1))
                && code.is(code.previous(start, Set.of("select", "from")), "select");
        if (startsItem && (code.is(end + 1, ",") || code.is(end + 1, "from"))) {
            int offset = code.get(end).end();
            edits.add(new TextEdit(offset, offset, " AS " + quote(old.name())));
        }
    }

    private boolean listsOldName(int opener) {
        return occurrences().anyMatch(at -> code.opener(at) == opener);
    }

    private boolean lacksOldName(@Nullable Table table) {
        return table != null && table.column(old.name()).isEmpty();
    }

    private TextEdit replace(int at, String text) {
        return new TextEdit(code.get(at).start(), code.get(at).end(), text);
    }
}
