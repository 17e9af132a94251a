package dev.pista.engine.edit;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds where one statement certainly names a relation, a type, or a constraint, trigger or policy of a table. */
final class ObjectNameUses {
    private static final Set<String> KINDS = Set.of("table", "view", "index", "sequence", "type", "domain");
    private static final Set<String> ON_A_TABLE = Set.of("index", "trigger", "policy");
    private static final Set<String> ROUTINES = Set.of("function", "procedure", "routine", "aggregate");
    private static final Set<String> SEQUENCE_FUNCTIONS = Set.of("nextval", "currval", "setval");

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
    List<TextEdit> edits() {
        List<Integer> all = IntStream.range(0, code.size())
                .filter(at -> code.isName(at, old.name()))
                .boxed()
                .toList();
        List<TextEdit> edits = new ArrayList<>();
        if (old.isMember()) {
            all.stream().filter(this::namesMember).forEach(at -> edits.add(replace(at, quote(name))));
            return edits;
        }
        List<Integer> named = all.stream().filter(this::namesObject).toList();
        List<Integer> qualifiers = all.stream()
                .filter(at -> code.is(at + 1, ".") && !named.contains(at) && qualifiesColumn(at))
                .toList();
        // Any other bare use may be an alias or a WITH query, which hides the relation in the query.
        boolean hidden = all.stream()
                .anyMatch(at -> !named.contains(at)
                        && code.nameStart(at) == code.nameEnd(at)
                        && (isWithQuery(at) || (!qualifiers.isEmpty() && mayBeAlias(at))));
        for (int at : named) {
            if (!(hidden && code.startsFromItem(code.nameStart(at)))) {
                edits.add(replace(at, code.nameStart(at) == at ? reachable() : quote(name)));
            }
        }
        if (!hidden && !named.isEmpty()) {
            qualifiers.forEach(at -> edits.add(replace(at, quote(name))));
        }
        IntStream.range(0, code.size()).filter(this::isRegclassOfIt).forEach(at -> {
            boolean bare = Tokens.of(code.get(at).value()).size() == 1;
            edits.add(replace(at, Quoting.literal(bare ? reachable() : new Name(old.schema(), name).sql())));
        });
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
        return followsItsKind(start) || isRelation(start, at) || (isType && isType(start, at));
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

    private boolean isRelation(int start, int end) {
        int first = code.is(start - 1, "only") ? start - 1 : start;
        String before = code.word(first - 1);
        String noun = code.noun();
        boolean outside = code.opener(start) < 0;
        if (code.startsFromItem(start)) {
            return !code.is(end + 1, "(");
        }
        return switch (before) {
            case "references" -> true;
            case "into", "update" -> !code.is(first - 2, "on") && (noun.equals("rule") || ROUTINES.contains(noun));
            case "on" ->
                outside
                        && (code.is(first - 2, "cluster")
                                || (ON_A_TABLE.contains(noun) && first == code.find("on") + 1));
            case "to" -> outside && noun.equals("rule") && code.is(0, "create");
            case "from" -> outside && (noun.equals("statistics") || noun.equals("trigger"));
            case "of", "partition", "inherit", "index" -> outside && KINDS.contains(noun) && start != code.subject();
            case "like" -> noun.equals("table") && (code.is(first - 2, "(") || code.is(first - 2, ","));
            case "table" -> noun.equals("publication") || noun.equals("view") || noun.equals("extension");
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

    private boolean qualifiesColumn(int at) {
        int start = code.nameStart(at);
        return old.kind() != Kind.TYPE
                && (code.nameEnd(at) == at + 2 || code.is(at + 2, "*"))
                && !code.is(at + 3, "(")
                && !code.is(start - 1, "::")
                && !code.startsFromItem(start)
                && !followsItsKind(start)
                && !isRelation(start, at + 2)
                && !(code.is(0, "create") && start == code.subject())
                && means(at);
    }

    private boolean isWithQuery(int at) {
        return Set.of("with", "recursive", ",").contains(code.word(at - 1))
                && code.previous(at, Set.of("with")) >= 0
                && (code.is(at + 1, "as") || code.is(at + 1, "("));
    }

    private boolean mayBeAlias(int at) {
        return code.isInFromList(at)
                && (code.is(at - 1, ")") || code.get(at - 1).isName());
    }

    /** As in {@code nextval('s')} and {@code 't'::regclass}. */
    private boolean isRegclassOfIt(int at) {
        boolean regclass = (code.is(at + 1, "::") && code.is(at + 2, "regclass"))
                || (code.is(at - 1, "(") && SEQUENCE_FUNCTIONS.contains(code.word(at - 2)));
        if (!regclass || code.get(at).type() != Token.Type.STRING) {
            return false;
        }
        List<Token> parts = Tokens.of(code.get(at).value());
        boolean qualified = parts.size() == 3 && parts.get(1).is(".");
        return (qualified || parts.size() == 1)
                && code.resolve(
                                qualified ? parts.get(0).value() : "",
                                parts.get(parts.size() - 1).value())
                        .equals(old.qualifiedName());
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
