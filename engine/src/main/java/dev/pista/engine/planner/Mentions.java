package dev.pista.engine.planner;

import dev.pista.engine.model.Name;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the names in a text, and tells from their neighbours what sort of thing each stands for. */
final class Mentions {
    private static final Set<String> BEFORE_RELATION = Set.of("from", "join", "into", "update", "table", "only");
    private static final Set<String> AFTER_FROM_LIST = Set.of(
            "where",
            "group",
            "having",
            "window",
            "order",
            "limit",
            "union",
            "intersect",
            "except",
            "select",
            "set",
            "returning",
            "for",
            ";");
    private static final Set<String> BEFORE_STAR = Set.of("select", "distinct", "all", "returning", ",", ".");

    enum Role {
        RELATION,
        CALL,
        TYPE,
        /** Named in a string, as in {@code nextval('s')}. */
        QUOTED,
        OTHER
    }

    /** The schema is empty unless the text gives one. */
    record Mention(Name name, Role role) {}

    private final Set<Mention> found = new LinkedHashSet<>();
    private final Set<String> words = new HashSet<>();
    private final Set<String> commonTables = new HashSet<>();
    private boolean wholeRows;

    Mentions(String sql) {
        List<Token> tokens = Tokens.of(sql);
        BitSet inFromList = new BitSet();
        BitSet inQuery = new BitSet();
        int depth = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String before = i == 0 ? "" : keyword(tokens.get(i - 1));
            boolean relationHere = (inQuery.get(depth)
                            && BEFORE_RELATION.contains(before)
                            && !(i > 1
                                    && before.equals("from")
                                    && tokens.get(i - 2).is("distinct")))
                    || (inFromList.get(depth) && (before.equals(",") || before.equals("(")));
            String word = keyword(token);
            if (word.equals("(")) {
                depth++;
                inFromList.set(depth, relationHere);
                inQuery.set(depth, relationHere);
            } else if (word.equals(")")) {
                depth = Math.max(0, depth - 1);
            } else if (word.equals("from") && inQuery.get(depth) && !before.equals("distinct")) {
                inFromList.set(depth);
            } else if (AFTER_FROM_LIST.contains(word)) {
                inFromList.clear(depth);
            }
            if (Set.of("select", "insert", "update", "delete", "merge", "table").contains(word)) {
                inQuery.set(depth);
            }
            wholeRows |= (word.equals("*") && (BEFORE_STAR.contains(before) || before.equals(")")))
                    || word.equals("natural")
                    || word.equals("table");
            note(tokens, i, before, relationHere);
        }
    }

    Set<Mention> all() {
        return found;
    }

    /** Whether the word stands anywhere in the text, as the name of a column might. */
    boolean has(String word) {
        return words.contains(word);
    }

    boolean takesWholeRows() {
        return wholeRows;
    }

    /** Whether the name may be one that a {@code WITH} clause defines. */
    boolean isCommonTable(Name name) {
        return name.schema().isEmpty() && commonTables.contains(name.name());
    }

    private void note(List<Token> tokens, int at, String before, boolean relationHere) {
        Token token = tokens.get(at);
        if (token.type() == Token.Type.STRING) {
            noteQuoted(token.value());
        } else if (token.type() == Token.Type.SYMBOL) {
            found.add(new Mention(
                    before.equals(".") && at > 1
                            ? new Name(tokens.get(at - 2).value(), token.value())
                            : Name.bare(token.value()),
                    Role.OTHER));
        } else if (token.isName()) {
            words.add(token.value());
            if (before.equals(".")) {
                return;
            }
            boolean qualified = is(tokens, at + 1, ".")
                    && at + 2 < tokens.size()
                    && tokens.get(at + 2).isName();
            Name name = qualified ? new Name(token.value(), tokens.get(at + 2).value()) : Name.bare(token.value());
            int next = at + (qualified ? 3 : 1);
            if (before.equals("with")
                    || before.equals("recursive")
                    || (is(tokens, next, "as")
                            && (is(tokens, next + 1, "(") || is(tokens, next + 1, "materialized")))) {
                commonTables.add(token.value());
            }
            boolean call = is(tokens, next, "(") && !before.equals("into");
            found.add(new Mention(
                    name,
                    before.equals("::") ? Role.TYPE : call ? Role.CALL : relationHere ? Role.RELATION : Role.OTHER));
        }
    }

    private void noteQuoted(String text) {
        if (text.length() > 4 * Quoting.MAX_NAME_BYTES) {
            return;
        }
        List<Token> parts = Tokens.of(text);
        if (parts.size() == 1 && parts.get(0).isName()) {
            found.add(new Mention(Name.bare(parts.get(0).value()), Role.QUOTED));
        } else if (parts.size() == 3 && parts.get(1).is(".")) {
            found.add(new Mention(new Name(parts.get(0).value(), parts.get(2).value()), Role.QUOTED));
        }
    }

    private static boolean is(List<Token> tokens, int at, String word) {
        return at < tokens.size() && tokens.get(at).is(word);
    }

    private static String keyword(Token token) {
        return token.type() == Token.Type.WORD || token.type() == Token.Type.SYMBOL ? token.value() : "";
    }
}
