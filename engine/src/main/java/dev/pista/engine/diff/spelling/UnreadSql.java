package dev.pista.engine.diff.spelling;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What SQL that is run or skipped rather than read may create: pre-SQL, {@code execute} statements, {@code DO} blocks. */
final class UnreadSql {
    private static final Set<String> CREATE_NOTHING = Keywords.words("""
            set reset grant revoke comment drop lock analyze vacuum reindex refresh cluster truncate security begin
            commit""");
    private static final Set<String> ONLY_CALL =
            Set.of("insert", "update", "delete", "merge", "select", "with", "values", "call");

    /** These change what operators, casts and constants mean in texts that share no name with the statement. */
    private static final Set<String> CHANGE_MEANINGS = Set.of("operator", "cast", "datestyle", "intervalstyle");

    private final Predicate<String> isBuiltInRoutine;
    private final Predicate<String> isOwnRoutine;
    private final Set<String> names = new HashSet<>();
    private final Set<String> namesWithUnknownColumns = new HashSet<>();
    private boolean anything;
    private boolean extension;
    private boolean changesMeanings;

    UnreadSql(List<String> scripts, Predicate<String> isBuiltInRoutine, Predicate<String> isOwnRoutine) {
        this.isBuiltInRoutine = isBuiltInRoutine;
        this.isOwnRoutine = isOwnRoutine;
        scripts.forEach(script -> Tokens.split(Tokens.of(script), ";").stream()
                .filter(statement -> !statement.isEmpty())
                .forEach(this::read));
    }

    /** Whether it builds statements as it runs, or calls a routine that may. */
    boolean mayCreateAnything() {
        return anything;
    }

    boolean mayInstallExtension() {
        return extension;
    }

    boolean mayCreate(String name) {
        return names.contains(name);
    }

    /** Whether the relation may get columns that no statement spells out, as through {@code SELECT *}. */
    boolean mayGiveUnknownColumns(String relation) {
        return namesWithUnknownColumns.contains(relation);
    }

    boolean changesMeanings() {
        return changesMeanings;
    }

    private void read(List<Token> statement) {
        String first = statement.get(0).value();
        boolean block = first.equals("do");
        List<Token> tokens = block ? withBodies(statement) : statement;
        Set<String> words =
                tokens.stream().filter(Token::isName).map(Token::value).collect(toSet());
        if (block || ONLY_CALL.contains(first)) {
            anything |= runsUnknownCode(tokens);
        }
        boolean selectsInto = first.equals("select") && words.contains("into");
        if (ONLY_CALL.contains(first) && !selectsInto) {
            changesMeanings |= words.contains("set_config");
            return;
        }
        changesMeanings |= !Collections.disjoint(words, CHANGE_MEANINGS);
        if (!CREATE_NOTHING.contains(first)) {
            names.addAll(words);
            tokens.stream().filter(token -> token.type() == Token.Type.STRING).forEach(text -> names.add(text.value()));
            extension |= words.contains("extension");
            anything |= words.contains("import") && words.contains("foreign");
            if (tokens.stream()
                    .anyMatch(token -> Stream.of("*", "like", "inherit", "inherits", "rename")
                            .anyMatch(token::is))) {
                namesWithUnknownColumns.addAll(words);
            }
        }
    }

    private boolean runsUnknownCode(List<Token> tokens) {
        for (int i = 0; i + 1 < tokens.size(); i++) {
            Token token = tokens.get(i);
            Token next = tokens.get(i + 1);
            boolean dynamic = token.is("execute")
                    && Stream.of("function", "procedure", "on").noneMatch(next::is);
            if (dynamic || token.is("call") || (token.isName() && next.is("(") && callsUnknownRoutine(tokens, i))) {
                return true;
            }
        }
        return false;
    }

    /** An extension's function, such as one that makes partitions, is known only by standing first in a statement. */
    private boolean callsUnknownRoutine(List<Token> tokens, int at) {
        String name = tokens.get(at).value();
        int start = at > 1 && tokens.get(at - 1).is(".") ? at - 2 : at;
        Token before = tokens.get(Math.max(0, start - 1));
        if (before.is("function") || before.is("procedure")) {
            return false;
        }
        boolean keyword = Keywords.isReserved(name) || Keywords.isColumnNameOnly(name);
        return isOwnRoutine.test(name)
                || (Stream.of("select", "perform", "from").anyMatch(before::is)
                        && !keyword
                        && !isBuiltInRoutine.test(name));
    }

    private static List<Token> withBodies(List<Token> block) {
        return block.stream()
                .flatMap(token ->
                        token.type() == Token.Type.STRING ? Tokens.of(token.value()).stream() : Stream.of(token))
                .toList();
    }
}
