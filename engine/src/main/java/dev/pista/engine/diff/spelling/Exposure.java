package dev.pista.engine.diff.spelling;

import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Rewrites a text so that its plan shows what plans usually hide: the count of a {@code LIMIT}, the rows of
 * {@code VALUES}, the offsets of a window, what a hashed subquery is compared with, and what a constant would fold away.
 * The result is only ever explained, so it need not mean the same: different texts must just stay different.
 *
 * @param tests whether {@code IN} and {@code ANY} of a subquery, and comparisons of two numbers, are rewritten, which the server may refuse
 * @param booleans whether {@code true} and {@code false} are, which hides that {@code 't'} is the same
 */
record Exposure(boolean tests, boolean booleans) {
    private static final Set<String> COUNTS = Set.of("limit", "offset", "fetch");
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", ">", "<=", ">=");
    private static final Set<String> BEFORE_CONDITION = Set.of("where", "having", "and", "or", "not", "when", "from");

    List<Part> apply(List<Part> text) {
        List<Part> exposed = Parts.rewrite(text, level -> counts(values(level)));
        return Parts.replace(exposed, this::part);
    }

    private List<Part> part(List<Part> level, int index) {
        Part part = level.get(index);
        Part before = Parts.at(level, index - 1);
        if (Windows.isDefinition(level, index)) {
            return List.of(Group.round(Windows.withVisibleOffsets(part.inside())));
        } else if (before.is("exists") && part.isRound()) {
            return Parts.fill("(SELECT * FROM % s OFFSET 1)", List.of(part));
        } else if (part.is("not")
                && isTest(level, index + 2)
                && level.get(index + 1).is("in")) {
            return List.of();
        } else if (part.is("in") && isTest(level, index + 1)) {
            return List.of(new Verbatim(before.is("not") ? "<> ALL" : "= ANY"));
        } else if (isTest(level, index)) {
            return Parts.fill("(ARRAY(SELECT * FROM % s OFFSET 1))", List.of(part));
        } else if (booleans && isBoolean(part) && isCondition(level, index)) {
            boolean isTrue = Parts.unwrapped(List.of(part)).get(0).is("true");
            return List.of(new Verbatim("(pg_catalog.pg_backend_pid() " + (isTrue ? ">" : "<") + " 0)"));
        } else if (tests && comparesNumbers(level, index)) {
            return Parts.fill("(pg_catalog.pg_backend_pid() + %)", List.of(part));
        }
        return List.of(part);
    }

    private boolean isTest(List<Part> level, int index) {
        return tests && isSubqueryTest(level, index) && !isRow(level, leftOfTest(level, index));
    }

    /** Whether the part is the subquery of an {@code IN}, {@code ANY} or {@code ALL}. */
    static boolean isSubqueryTest(List<Part> level, int index) {
        String before = Parts.keywordAt(level, index - 1);
        boolean quantified = (before.equals("any") || before.equals("some") || before.equals("all"))
                && !Set.of("select", "union", "intersect", "except")
                        .contains(Parts.at(level, index - 2).keyword());
        return (before.equals("in") || quantified)
                && Parts.at(level, index).isRound()
                && Parts.isQuery(level.get(index).inside());
    }

    /** Where the value ends that such a subquery is compared with. */
    static int leftOfTest(List<Part> level, int index) {
        if (level.get(index - 1).is("in")) {
            return index - (Parts.at(level, index - 2).is("not") ? 3 : 2);
        }
        return index
                - (Parts.at(level, index - 3).is("operator")
                        ? 4
                        : Parts.at(level, index - 3).is("not") ? 4 : 3);
    }

    static boolean isRow(List<Part> level, int index) {
        Part part = Parts.at(level, index);
        Part before = Parts.at(level, index - 1);
        return part.isRound()
                && Parts.split(part.inside(), ",").size() > 1
                && !Parts.isQuery(part.inside())
                && (before.is("row") || !(before.isName() || before.is("left") || before.is("right")));
    }

    private static boolean isBoolean(Part part) {
        List<Part> value = Parts.unwrapped(List.of(part));
        return value.size() == 1 && (value.get(0).is("true") || value.get(0).is("false"));
    }

    /** The answer must not depend on parentheses, of which the server prints many. */
    private static boolean isCondition(List<Part> level, int index) {
        Part before = Parts.at(level, index - 1);
        Part after = Parts.at(level, index + 1);
        boolean syntax = before.is("is")
                || (before.is("not") && Parts.at(level, index - 2).is("is"))
                || (level.get(index).isRound() && (before.isName() || before.is("in")));
        return !syntax
                && (BEFORE_CONDITION.contains(before.keyword())
                        || isOperator(before)
                        || after.is("and")
                        || after.is("or"));
    }

    /** Such as {@code 1 = 0}. */
    private static boolean comparesNumbers(List<Part> level, int index) {
        Part after = Parts.at(level, index + 3);
        return isNumber(level.get(index))
                && COMPARISONS.contains(Parts.at(level, index + 1).keyword())
                && isNumber(Parts.at(level, index + 2))
                && !isOperator(Parts.at(level, index - 1))
                && !(isOperator(after) || after instanceof Part.Cast);
    }

    private static boolean isOperator(Part part) {
        return part instanceof Part.Symbol
                && !Set.of("", ",", ";", ".", "=>", ":=").contains(part.keyword());
    }

    private static boolean isNumber(Part part) {
        return part instanceof Verbatim verbatim && verbatim.sql().matches("\\d{1,9}");
    }

    /** A {@code CASE} gives its branches one type by the same rule as {@code VALUES}, starting with its {@code ELSE}. */
    private static List<Part> values(List<Part> level) {
        int start = Parts.find(level, 0, "values");
        List<List<List<Part>>> rows = new ArrayList<>();
        int end = start;
        while (Parts.at(level, end + 1).isRound()
                && (end == start || level.get(end).is(","))) {
            rows.add(Parts.split(level.get(end + 1).inside(), ","));
            end += 2;
        }
        if (rows.size() < 2
                || rows.stream().anyMatch(row -> row.size() != rows.get(0).size())) {
            return level;
        }
        List<List<Part>> columns = new ArrayList<>();
        for (int column = 0; column < rows.get(0).size(); column++) {
            List<Part> branches = new ArrayList<>();
            for (int row = 1; row < rows.size(); row++) {
                branches.addAll(
                        Parts.fill("WHEN " + row + " THEN %", rows.get(row).get(column)));
            }
            columns.add(Parts.fill(
                    "CASE pg_catalog.pg_backend_pid() % ELSE % END AS column" + (column + 1),
                    branches,
                    rows.get(0).get(column)));
        }
        List<Part> select = new ArrayList<>(List.of(Word.keyword("select")));
        select.addAll(Parts.joined(columns));
        return Stream.of(level.subList(0, start), select, values(Parts.from(level, end)))
                .flatMap(List::stream)
                .toList();
    }

    private static List<Part> counts(List<Part> level) {
        int start = Parts.find(level, 0, COUNTS);
        if (start == level.size()) {
            return level;
        }
        int end = Parts.find(level, start + 1, Parts.LATER_CLAUSES);
        List<Part> rewritten = new ArrayList<>(level.subList(0, start));
        rewritten.addAll(count(level.get(start).keyword(), level.subList(start + 1, end)));
        rewritten.addAll(counts(Parts.from(level, end)));
        return rewritten;
    }

    private static List<Part> count(String keyword, List<Part> clause) {
        boolean ties =
                keyword.equals("fetch") && Parts.at(clause, clause.size() - 1).is("ties");
        int start = keyword.equals("fetch") ? Math.min(1, clause.size()) : 0;
        List<Part> count = clause.subList(start, Parts.find(clause, start, "row", "rows"));
        if (count.isEmpty() || count.get(0).is("all")) {
            count = List.of(new Verbatim(count.isEmpty() ? "1" : "NULL"));
        }
        String role = keyword.equals("offset") ? "OFFSET" : ties ? "FETCH FIRST" : "LIMIT";
        return Parts.fill(
                role + " (SELECT (%)::bigint WHERE CURRENT_USER = '" + role + "')" + (ties ? " ROWS WITH TIES" : ""),
                count);
    }
}
