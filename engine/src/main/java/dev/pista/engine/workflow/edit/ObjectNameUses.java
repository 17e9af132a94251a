package dev.pista.engine.workflow.edit;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.mapping.QueryText;
import dev.pista.engine.schema.mapping.RenamedObjects;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds where one statement certainly names a relation, a type, or a constraint, trigger or policy of a table. */
final class ObjectNameUses {
    private static final Set<String> KINDS = Set.of("table", "view", "index", "sequence", "type", "domain");
    private static final Set<String> ON_A_TABLE = Set.of("index", "trigger", "policy");
    private static final Set<String> ROUTINES = Set.of("function", "procedure", "routine", "aggregate");

    private final StatementTokens code;
    private final ObjectId old;
    private final String name;

    ObjectNameUses(StatementTokens code, ObjectId old, String name) {
        this.code = code;
        this.old = old;
        this.name = name;
    }

    /** Whether the statement creates something under the old name, which later ones then mean. */
    boolean declaresOldName() {
        int end = code.nameEnd(code.subject());
        return code.is(0, "create")
                && code.isName(end, old.name())
                && (old.isMember()
                        ? code.noun().equals(old.kind().label()) && isOnItsTable()
                        : KINDS.contains(code.noun()) && means(end));
    }

    /** The edits that put the new name in the place of the old one. */
    List<TextEdit> edits(Schema declared) {
        List<Integer> all = IntStream.range(0, code.size())
                .filter(at -> code.isName(at, old.name()))
                .boxed()
                .toList();
        List<TextEdit> edits = new ArrayList<>();
        if (old.isMember()) {
            all.stream().filter(this::namesMember).forEach(at -> edits.add(replace(at, quote(name))));
            return edits;
        }
        try {
            edits.addAll(new RenamedObjects(code.queries(), code.context(declared), old, new Name(old.schema(), name))
                    .edits(call -> false));
        } catch (QueryText.Unclear unclear) {
            // The queries stay as they are, for the user to mend.
        }
        if (!code.noun().equals("view") && !code.noun().equals("policy")) {
            // An option with its value, as in VERSION '1.0', looks like a constant with its type.
            all.stream()
                    .filter(at -> code.get(at + 1).type() == Token.Type.STRING)
                    .forEach(at ->
                            edits.removeIf(edit -> edit.start() == code.get(at).start()));
        }
        for (int at : all) {
            if (namesObject(at)) {
                edits.add(replace(at, code.nameStart(at) == at ? reachable() : quote(name)));
            } else if (qualifiesColumn(at)) {
                edits.add(replace(at, quote(name)));
            }
        }
        return edits;
    }

    private boolean namesMember(int at) {
        String kind = old.kind().label();
        if (code.is(0, "alter") && code.noun().equals("table")) {
            return code.is(at - 1, kind)
                    && !Set.of("add", "drop", "rename").contains(code.word(at - 2))
                    && code.relationAt(code.subject()).equals(old.parentName());
        }
        return code.is(at - 1, kind)
                && code.is(at + 1, "on")
                && code.relationAt(at + 2).equals(old.parentName());
    }

    private boolean isOnItsTable() {
        return code.relationAt(code.find("on") + 1).equals(old.parentName());
    }

    private boolean means(int at) {
        return code.resolve(at).equals(old.qualifiedName());
    }

    private boolean namesObject(int at) {
        int start = code.nameStart(at);
        if (!means(at)) {
            return false;
        } else if (code.is(at + 1, ".")) {
            // The table of a column: COMMENT ON COLUMN t.c, OWNED BY t.c and t.c%TYPE.
            return code.nameEnd(at) == at + 2
                    && (code.is(start - 1, "column")
                            || (code.is(start - 1, "by") && code.is(start - 2, "owned"))
                            || (code.is(at + 3, "%") && code.is(at + 4, "type")));
        }
        boolean isType = old.kind() != Kind.INDEX && old.kind() != Kind.SEQUENCE;
        return followsItsKind(start) || isRelation(start) || (isType && isType(start, at));
    }

    /** As in {@code COMMENT ON VIEW v}, {@code ALTER TABLE IF EXISTS ONLY t} and {@code GRANT ... ON a, b}. */
    private boolean followsItsKind(int start) {
        boolean outside = code.opener(start) < 0;
        if (code.is(0, "grant") || code.is(0, "revoke")) {
            int on = code.find("on");
            boolean listed =
                    start == on + 1 ? !code.get(start + 1).isName() || isGrantee(start + 1) : isListItem(start, on);
            return outside && listed && start > on && start < code.find(code.is(0, "grant") ? "to" : "from");
        } else if (code.is(0, "comment")) {
            return outside && (KINDS.contains(code.word(start - 1)) || (start > 3 && code.is(start - 1, "on")));
        }
        return code.is(0, "alter") && start == code.subject() && KINDS.contains(code.noun());
    }

    private boolean isGrantee(int at) {
        return code.is(at, "to") || code.is(at, "from");
    }

    /** Schemas, routines and the like have name spaces of their own. */
    private boolean isListItem(int start, int on) {
        boolean plain = !code.get(on + 2).isName() || isGrantee(on + 2);
        return (KINDS.contains(code.word(on + 1)) && (start == on + 2 || code.is(start - 1, ",")))
                || (plain && code.is(start - 1, ","));
    }

    private boolean isRelation(int start) {
        int first = code.is(start - 1, "only") ? start - 1 : start;
        String before = code.word(first - 1);
        String noun = code.noun();
        boolean outside = code.opener(start) < 0;

        return switch (before) {
            case "references" -> true;

            case "on" ->
                outside
                        && (code.is(first - 2, "cluster")
                                || (ON_A_TABLE.contains(noun) && first == code.find("on") + 1));
            case "to" -> outside && noun.equals("rule") && code.is(0, "create");
            case "from" -> outside && (noun.equals("statistics") || noun.equals("trigger"));
            case "of", "partition", "inherit", "index" -> outside && KINDS.contains(noun) && start != code.subject();
            case "like" -> noun.equals("table") && (code.is(first - 2, "(") || code.is(first - 2, ","));
            case "table" -> noun.equals("publication") || noun.equals("extension");
            case "(", "," -> code.is(code.opener(start) - 1, "inherits") || (outside && isPublishedTable(first));
            default -> false;
        };
    }

    private boolean isPublishedTable(int at) {
        return code.noun().equals("publication") && code.is(code.previous(at, Set.of("table", "schema")), "table");
    }

    private boolean isType(int start, int end) {
        String before = code.word(start - 1);
        int opener = code.opener(start);
        String noun = code.noun();
        if (before.equals("::") || before.equals("setof") || before.equals("returns")) {
            return true;
        } else if (before.equals("as") && (code.is(opener - 1, "cast") || (opener < 0 && noun.equals("domain")))) {
            return true;
        } else if (noun.equals("table") || noun.equals("type")) {
            return isTypeOfColumn(start);
        }
        // The last word of a parameter, before any default.
        boolean inSignature = opener >= 0
                && code.opener(opener) < 0
                && ((code.is(opener - 1, "table") && code.is(opener - 2, "returns"))
                        || (ROUTINES.contains(code.word(code.nameStart(opener - 1) - 1)) && !noun.equals("trigger")));
        return inSignature
                && Set.of(",", ")", "[", "default", "=").contains(code.word(end + 1))
                && !Set.of("default", "=").contains(code.word(code.previous(start, Set.of(",", "default", "="))));
    }

    private boolean isTypeOfColumn(int start) {
        int opener = code.opener(start);
        String beforeName = code.word(start - 2);
        if (!code.get(start - 1).isName() || code.is(start - 1, "constraint")) {
            return false;
        } else if (code.is(0, "create")) {
            boolean inElements = opener >= 0 && opener == code.find("(") && !code.is(opener - 1, "with");
            return inElements && (beforeName.equals("(") || beforeName.equals(","));
        }
        boolean added = Set.of("column", "attribute", "exists").contains(beforeName)
                || (beforeName.equals("add") && !Set.of("column", "attribute").contains(code.word(start - 1)));
        return opener < 0
                && ((added && code.is(code.previous(start, Set.of("add", "alter", "drop")), "add"))
                        || (code.is(start - 1, "type") && code.previous(start, Set.of("alter")) > 0));
    }

    /** In the definition of a table or index, where no query can give the name to something else. */
    private boolean qualifiesColumn(int at) {
        int start = code.nameStart(at);
        return old.kind() == Kind.TABLE
                && (code.noun().equals("table") || code.noun().equals("index"))
                && code.find("as") == code.size()
                && (code.opener(at) >= 0 || at > code.find("where"))
                && code.nameEnd(at) == at + 2
                && !code.is(at + 3, "(")
                && !code.is(start - 1, "::")
                && !isRelation(start)
                && means(at);
    }

    /** With its schema if the search path would find another object first. */
    private String reachable() {
        Name wanted = new Name(old.schema(), name);
        return code.resolve("", name).equals(wanted) ? quote(name) : wanted.sql();
    }

    private TextEdit replace(int at, String text) {
        return new TextEdit(code.get(at).start(), code.get(at).end(), text);
    }
}
