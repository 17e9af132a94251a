package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads what {@code EXPLAIN} prints. */
final class Plans {
    private Plans() {}

    /** Whether two plans are the same but for their aliases, some of which the server invents. */
    static boolean same(String first, String second) {
        return first.equals(second) || withNumberedAliases(first).equals(withNumberedAliases(second));
    }

    /** Whether the planner left out a part of the query, having found that it gives no row. */
    static boolean isPruned(String plan) {
        return plan.contains("One-Time Filter: false") || plan.contains("One-Time Filter: NULL");
    }

    /** The names of the top node's outputs; empty unless each is a plain column. */
    static Optional<List<String>> outputColumns(String plan) {
        List<List<Token>> lines = lines(plan);
        List<String> names = new ArrayList<>();
        List<Token> output = lines.size() > 1 ? lines.get(1) : List.of();
        if (output.isEmpty() || !output.get(0).is("output")) {
            return Optional.of(names);
        }
        for (int i = 2; i < output.size(); i++) {
            Token token = output.get(i);
            if (!token.isName() && !token.is(".") && !token.is(",")) {
                return Optional.empty();
            }
            if (token.isName() && (i + 1 == output.size() || output.get(i + 1).is(","))) {
                names.add(token.value());
            }
        }
        return Optional.of(names);
    }

    private static List<String> withNumberedAliases(String plan) {
        List<List<Token>> lines = lines(plan);
        Map<String, String> numbers = new HashMap<>();
        lines.stream()
                .filter(Plans::isScan)
                .forEach(line -> numbers.putIfAbsent(line.get(line.size() - 1).value(), "#" + numbers.size()));
        List<String> words = new ArrayList<>();
        Map<String, String> branchColumns = new HashMap<>();
        for (List<Token> line : lines) {
            if (line.size() > 1 && line.get(0).is("query") && line.get(1).is("identifier")) {
                continue;
            }
            words.add("indent "
                    + (line.get(0).start() - plan.lastIndexOf('\n', line.get(0).start())));
            for (int i = 0; i < line.size(); i++) {
                Token token = line.get(i);
                boolean endsScan = i + 1 == line.size() && isScan(line);
                boolean qualifier = !isScan(line)
                        && i + 2 < line.size()
                        && line.get(i + 1).is(".")
                        && !(i > 0 && line.get(i - 1).is("::"))
                        && !(i + 3 < line.size() && line.get(i + 3).is("("));
                if (endsScan && namesWhatItScans(line)) {
                    words.add(token.type() + token.value());
                }
                boolean alias = token.isName() && (endsScan || qualifier) && numbers.containsKey(token.value());
                if (i > 1 && line.get(i - 1).is(".") && isBranch(line.get(i - 2))) {
                    words.add(branchColumns.computeIfAbsent(
                            line.get(i - 2).value() + "." + token.value(), column -> "#" + branchColumns.size()));
                } else {
                    words.add(alias ? requireNonNull(numbers.get(token.value())) : token.type() + token.value());
                }
            }
        }
        return words;
    }

    /** A branch of a {@code UNION}, whose columns the server names after those of the first. */
    private static boolean isBranch(Token alias) {
        return alias.isName() && alias.value().startsWith("*SELECT*");
    }

    private static boolean isScan(List<Token> line) {
        for (int i = 1; i < Math.min(line.size() - 1, 5); i++) {
            if (line.get(i - 1).is("scan") && line.get(i).is("on")) {
                return true;
            }
        }
        return false;
    }

    /** No alias is printed when it is the name of the table, function or {@code WITH} query. */
    private static boolean namesWhatItScans(List<Token> line) {
        Token before = line.get(line.size() - 2);
        return before.is(".") || (before.is("on") && !line.get(line.size() - 4).is("subquery"));
    }

    /** A line break inside a string does not start a line. */
    private static List<List<Token>> lines(String plan) {
        List<List<Token>> lines = new ArrayList<>();
        int end = 0;
        for (Token token : Tokens.of(plan)) {
            if (lines.isEmpty() || plan.substring(end, token.start()).indexOf('\n') >= 0) {
                lines.add(new ArrayList<>());
            }
            lines.get(lines.size() - 1).add(token);
            end = token.end();
        }
        return lines;
    }
}
