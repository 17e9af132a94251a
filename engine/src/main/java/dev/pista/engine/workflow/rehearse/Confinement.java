package dev.pista.engine.workflow.rehearse;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells the statements that would reach beyond a scratch database. What a function or a DO block runs is not seen. */
final class Confinement {
    private static final Set<String> VERBS = Set.of("create", "alter", "drop");
    private static final Set<String> NEVER = Set.of("database", "system", "subscription");
    private static final Set<String> SERVER_WIDE = Set.of("role", "user", "group", "tablespace", "owned");
    private static final Set<String> RUNNING =
            Set.of("select", "with", "insert", "update", "delete", "merge", "truncate", "do", "call");
    private static final Pattern REMOTE = Pattern.compile("(?i)\\bdblink\\w*\"?\\s*\\(|\\buser\\s+mapping\\b");

    private Confinement() {}

    /**
     * Whether the statement must not run.
     *
     * @param embedded whether the server goes with the database, so that its roles may change
     */
    static boolean escapes(List<Token> tokens, boolean embedded) {
        String first = word(tokens, 0);
        String second = word(tokens, 1);
        if (first.equals("copy")) {
            return !hasPair(tokens, "from", "stdin");
        }
        if (VERBS.contains(first)) {
            return NEVER.contains(second)
                    || (!embedded
                            && SERVER_WIDE.contains(second)
                            && !word(tokens, 2).equals("mapping"));
        }
        if (first.equals("prepare")) {
            return second.equals("transaction");
        }
        if (Set.of("grant", "revoke", "comment", "security", "reassign").contains(first)) {
            boolean ofRoles = tokens.stream().noneMatch(token -> token.is("on"));
            boolean serverWide =
                    Stream.of("role", "tablespace", "parameter").anyMatch(kind -> hasPair(tokens, "on", kind));
            return hasPair(tokens, "on", "database") || (!embedded && (ofRoles || serverWide));
        }
        return false;
    }

    /**
     * Whether a statement that runs code or changes rows could do so on another server, for real.
     *
     * @param mapped whether the database has a user mapping, through which its foreign tables can be written to
     */
    static boolean mayWriteElsewhere(String sql, boolean mapped) {
        return RUNNING.contains(word(Tokens.of(sql), 0))
                && (mapped || REMOTE.matcher(sql).find());
    }

    /** The roles that the statement gives something to or takes something from, and which must therefore exist. */
    static List<String> rolesNeeded(List<Token> tokens) {
        String first = word(tokens, 0);
        boolean privileges = first.equals("grant")
                || first.equals("revoke")
                || word(tokens, 1).equals("policy")
                || hasPair(tokens, "default", "privileges");
        List<String> roles = new ArrayList<>();
        int depth = 0;
        for (int i = 1; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String previous = word(tokens, i - 1);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            boolean introduces =
                    (token.is("to") && (previous.equals("owner") || (privileges && !previous.equals("rename"))))
                            || (token.is("from") && privileges)
                            || (token.is("role") && (previous.equals("for") || previous.equals("set")))
                            || token.is("authorization");
            if (introduces && depth == 0) {
                roles.addAll(namesAfter(tokens, i));
            }
        }
        return roles;
    }

    private static List<String> namesAfter(List<Token> tokens, int keyword) {
        List<String> names = new ArrayList<>();
        for (int i = keyword + 1; i < tokens.size() && tokens.get(i).isName(); i += 2) {
            Token name = tokens.get(i);
            boolean special = name.type() == Token.Type.WORD && Keywords.isReserved(name.value());
            if (!special && !name.value().equals("public") && !name.value().equals("none")) {
                names.add(name.value());
            }
            if (i + 1 == tokens.size() || !tokens.get(i + 1).is(",")) {
                break;
            }
        }
        return names;
    }

    private static boolean hasPair(List<Token> tokens, String first, String second) {
        return IntStream.range(1, tokens.size())
                .anyMatch(i -> tokens.get(i - 1).is(first) && tokens.get(i).is(second));
    }

    private static String word(List<Token> tokens, int index) {
        return index < tokens.size() && tokens.get(index).type() == Token.Type.WORD
                ? tokens.get(index).value()
                : "";
    }
}
