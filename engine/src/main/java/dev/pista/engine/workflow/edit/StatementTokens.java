package dev.pista.engine.workflow.edit;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.mapping.QueryText;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The tokens of one statement, with the questions that tell what a name stands for. Any index may be asked about. */
final class StatementTokens {
    private static final Token NOTHING = new Token(Token.Type.INVALID, "", 0, 0);
    private static final Set<String> MODIFIERS = Keywords.words("""
            or replace unique unlogged temp temporary global local foreign materialized recursive""");

    private final String text;
    private final List<Token> tokens;
    private final List<String> searchPath;
    private final Predicate<Name> exists;
    private final int[] openers;

    /** The predicate tells the relations and types that a bare name can find. */
    StatementTokens(String text, List<String> searchPath, Predicate<Name> exists) {
        this.text = text;
        tokens = Tokens.of(text);
        this.searchPath = searchPath;
        this.exists = exists;
        openers = new int[tokens.size()];
        Deque<Integer> open = new ArrayDeque<>();
        for (int at = 0; at < tokens.size(); at++) {
            if (is(at, ")")) {
                open.poll();
            }
            openers[at] = open.isEmpty() ? -1 : open.element();
            if (is(at, "(")) {
                open.push(at);
            }
        }
    }

    int size() {
        return tokens.size();
    }

    Token get(int at) {
        return at >= 0 && at < tokens.size() ? tokens.get(at) : NOTHING;
    }

    /** The keyword or symbol there; empty for anything else. */
    String word(int at) {
        Token token = get(at);
        return token.keyword();
    }

    boolean is(int at, String wordOrSymbol) {
        return get(at).is(wordOrSymbol);
    }

    boolean isName(int at, String name) {
        return get(at).isName() && get(at).value().equals(name);
    }

    /** The innermost parenthesis that is open at the token; -1 if none is. */
    int opener(int at) {
        return at >= 0 && at < openers.length ? openers[at] : -1;
    }

    /** The first such word outside all parentheses; the size if there is none. */
    int find(String word) {
        int at = 0;
        while (at < size() && !(openers[at] < 0 && is(at, word))) {
            at++;
        }
        return at;
    }

    /** What the statement is about, such as {@code table} for {@code CREATE UNLOGGED TABLE}. */
    String noun() {
        return word(nounIndex());
    }

    /** Where the name of what it creates or alters starts. */
    int subject() {
        int at = nounIndex() + 1;
        while (Set.of("if", "not", "exists", "only", "concurrently").contains(word(at))
                && get(at + 1).isName()) {
            at++;
        }
        return at;
    }

    /** The first part of the dotted name whose part is there. */
    int nameStart(int at) {
        return is(at - 1, ".") && get(at - 2).isName() ? nameStart(at - 2) : at;
    }

    /** The last part of the dotted name whose part is there. */
    int nameEnd(int at) {
        return is(at + 1, ".") && get(at + 2).isName() ? nameEnd(at + 2) : at;
    }

    /** The relation or type that the dotted name which ends there stands for. */
    Name resolve(int end) {
        return resolve(nameStart(end) < end ? get(end - 2).value() : "", get(end).value());
    }

    Name resolve(String schema, String name) {
        return !schema.isEmpty()
                ? new Name(schema, name)
                : searchPath.stream()
                        .map(onPath -> new Name(onPath, name))
                        .filter(exists)
                        .findFirst()
                        .orElse(Name.bare(name));
    }

    /** The relation whose name starts there, or after an {@code ONLY}. */
    Name relationAt(int start) {
        return resolve(nameEnd(is(start, "only") ? start + 1 : start));
    }

    /** The nearest of the words before the token, among the tokens in the same parentheses; -1 if there is none. */
    int previous(int at, Set<String> words) {
        int opener = opener(at);
        for (int before = at - 1; before > opener; before--) {
            if (openers[before] == opener && words.contains(word(before))) {
                return before;
            }
        }
        return -1;
    }

    /** The text for the syntax tree. The head of a view or policy is blanked, since its words would pass for columns. */
    String queries() {
        int start = noun().equals("policy")
                ? get(find("(")).start()
                : is(0, "create") && noun().equals("view") ? get(find("as")).end() : 0;
        return " ".repeat(start) + text.substring(start);
    }

    /** Where its {@link #queries} stand. */
    QueryText.Context context(Schema schema) {
        Name table = noun().equals("policy") && find("(") < size() ? relationAt(find("on") + 1) : null;
        return new QueryText.Context(searchPath, table, schema::get, exists);
    }

    private int nounIndex() {
        int at = 1;
        while (MODIFIERS.contains(word(at)) || (is(at, "constraint") && is(at + 1, "trigger"))) {
            at++;
        }
        return at;
    }
}
