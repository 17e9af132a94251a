package dev.pista.engine.text.syntax;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node.Alias;
import dev.pista.engine.text.syntax.Node.Clause;
import dev.pista.engine.text.syntax.Node.Column;
import dev.pista.engine.text.syntax.Node.CommonTable;
import dev.pista.engine.text.syntax.Node.Item;
import dev.pista.engine.text.syntax.Node.Purpose;
import dev.pista.engine.text.syntax.Node.Query;
import dev.pista.engine.text.syntax.Node.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads queries and the statements that write rows. */
final class QueryParser {
    private static final Set<String> SET_OPERATIONS = Set.of("union", "intersect", "except");
    private static final Set<String> TAIL = Set.of("order", "limit", "offset", "fetch", "for");
    private static final Set<String> WRITES = Set.of("insert", "update", "delete", "merge");

    /** What may follow a statement, here or in a statement around it. */
    private static final Set<String> FOLLOWERS =
            Set.of(";", "on", "returning", "with", "loop", "end", "to", "using", "do");

    private static final Set<String> TAIL_WORDS = Set.of(
            "all", "first", "next", "row", "rows", "only", "update", "no", "key", "share", "nowait", "skip", "locked");
    private static final Set<String> WRITE_WORDS = Keywords.words("""
            do nothing matched by source target then update delete overriding system user value default not when""");

    private final Cursor in;
    private final Parser parser;
    private final FromParser from;

    QueryParser(Cursor in, Parser parser) {
        this.in = in;
        this.parser = parser;
        from = new FromParser(in, parser);
    }

    boolean startsHere() {
        return startsAt(0);
    }

    /** Most of these words have other uses, in expressions or in DDL. */
    boolean startsAt(int offset) {
        String before = in.word(offset - 1);
        return switch (in.word(offset)) {
            case "select" -> true;
            case "values" -> in.peek(offset + 1).is("(");
            case "insert", "merge" -> in.peek(offset + 1).is("into");
            case "delete" -> in.peek(offset + 1).is("from");
            case "update" ->
                !before.equals("on")
                        && IntStream.range(2, 9)
                                .anyMatch(i -> in.peek(offset + i).is("set"));
            case "table" ->
                in.at + offset == 0
                        || SET_OPERATIONS.contains(before)
                        || !in.peek(offset - 1).isName()
                        || Set.of("as", "all", "distinct", "atomic", "query", "in")
                                .contains(before);
            case "with" ->
                in.peek(offset + 1).is("recursive")
                        || (in.isName(offset + 1)
                                && (in.peek(offset + 2).is("as")
                                        || in.peek(offset + 2).is("(")));
            case "(" -> {
                String after = in.word(offset + in.length(offset));
                boolean alone =
                        after.equals(")") || in.peek(offset + in.length(offset)).is("");
                yield (alone || SET_OPERATIONS.contains(after) || TAIL.contains(after)) && startsAt(offset + 1);
            }
            default -> false;
        };
    }

    /** Reads at least one token. */
    Node query() {
        return in.nested(() -> {
            int start = in.at;
            boolean recursive = in.is("with", "recursive");
            List<CommonTable> with =
                    in.take("with", "recursive") || in.take("with") ? parser.commaList(this::commonTable) : List.of();
            List<Node> branches = new ArrayList<>();
            do {
                in.takeAny(Set.of("all", "distinct"));
                if (in.is("(")) {
                    branches.add(parser.expressions.parenthesized());
                } else if (!in.is("with") && (startsHere() || in.is("table") || in.is("perform"))) {
                    branches.add(statement());
                }
            } while (in.takeAny(SET_OPERATIONS));
            List<Node> tail = tail();
            return new Query(in.since(start), recursive, with, branches, tail);
        });
    }

    private @Nullable CommonTable commonTable() {
        int start = in.at;
        Alias alias = in.isName(0) ? from.alias() : null;
        in.take("as");
        in.take("not");
        in.take("materialized");
        if (alias == null || !in.is("(")) {
            return null;
        }
        Node query = parser.expressions.parenthesized();
        while (in.is("search") || in.is("cycle")) {
            String last = in.is("search") ? "set" : "using";
            while (!in.atEnd() && !in.take(last)) {
                in.skip();
            }
            in.skip();
        }
        return new CommonTable(in.since(start), alias, query);
    }

    private List<Node> tail() {
        List<Node> tail = new ArrayList<>();
        while (TAIL.contains(in.word(0)) || in.is("into")) {
            Token clause = in.skip();
            if (clause.is("into")) {
                skipVariables();
            } else if (in.take("by")
                    || (!clause.is("for")
                            && !in.is("all")
                            && (!clause.is("fetch") || (in.takeAny(TAIL_WORDS) && !in.is("row") && !in.is("rows"))))) {
                tail.addAll(parser.expressions.list());
            }
            while (in.takeAny(TAIL_WORDS) || in.take("with", "ties") || in.is("of")) {
                if (in.take("of")) {
                    skipVariables();
                }
            }
        }
        return tail;
    }

    private Node statement() {
        int start = in.at;
        String command = in.skip().value();
        List<Clause> clauses = new ArrayList<>();
        if (WRITES.contains(command)) {
            in.takeAny(Set.of("into", "from"));
            add(
                    clauses,
                    Purpose.TARGET,
                    () -> Stream.ofNullable(from.relation(command.equals("insert")))
                            .toList());
        } else if (command.equals("table")) {
            add(
                    clauses,
                    Purpose.FROM,
                    () -> Stream.ofNullable(from.relation(true)).toList());
        } else if (command.equals("values")) {
            add(clauses, Purpose.EXPRESSIONS, parser.expressions::list);
        } else {
            if (in.is("distinct", "on", "(") && in.take("distinct", "on")) {
                add(clauses, Purpose.EXPRESSIONS, () -> List.of(parser.expressions.parenthesized()));
            }
            in.takeAny(Set.of("all", "distinct"));
            if (in.take("into")) {
                skipVariables();
            }
            add(clauses, Purpose.RESULT, () -> parser.commaList(this::item));
        }
        if (command.equals("insert")) {
            insertedColumns(clauses);
            if (startsHere() || in.is("(")) {
                add(clauses, Purpose.ROWS, () -> List.of(query()));
            }
        }
        while (!in.atEnd() && ((WRITES.contains(command) && writeClause(clauses)) || clause(clauses))) {
            // Each clause has added itself.
        }
        return new Statement(in.since(start), command, clauses);
    }

    private boolean clause(List<Clause> clauses) {
        String word = in.word(0);
        if (in.take("from")) {
            add(clauses, Purpose.FROM, from::list);
        } else if (in.take("where", "current", "of") || in.take("into")) {
            skipVariables();
        } else if (in.take("where") || in.take("having") || in.take("group", "by")) {
            in.takeAny(Set.of("all", "distinct"));
            add(clauses, Purpose.EXPRESSIONS, parser.expressions::list);
        } else if (in.peek(2).is("as") && in.peek(3).is("(") && (word.equals("window") || word.equals(","))) {
            in.at += 3;
            add(clauses, Purpose.EXPRESSIONS, parser.calls::window);
        } else if (FOLLOWERS.contains(word) || SET_OPERATIONS.contains(word) || TAIL.contains(word)) {
            return false;
        } else {
            add(clauses, Purpose.EXPRESSIONS, () -> List.of(parser.unknown()));
        }
        return true;
    }

    /** The clauses of {@code UPDATE}, {@code ON CONFLICT} and {@code MERGE}, in whatever order they come. */
    private boolean writeClause(List<Clause> clauses) {
        if (in.take("set")) {
            do {
                add(
                        clauses,
                        Purpose.ASSIGNED,
                        () -> in.is("(")
                                ? parser.enclosed(this::assignedList)
                                : Stream.ofNullable(assigned()).toList());
                in.take("=");
                add(
                        clauses,
                        Purpose.EXPRESSIONS,
                        () -> Stream.ofNullable(parser.expressions.expression()).toList());
            } while (in.take(","));
        } else if (in.take("using")) {
            add(clauses, Purpose.FROM, from::list);
        } else if (in.take("returning")) {
            add(clauses, Purpose.RESULT, () -> parser.commaList(this::item));
        } else if (in.take("on", "conflict", "on", "constraint")) {
            in.skip();
        } else if (in.take("on", "conflict")) {
            add(clauses, Purpose.ASSIGNED, () -> in.is("(") ? in.inside(parser::rest) : List.of());
        } else if (in.take("insert")) {
            insertedColumns(clauses);
        } else if (in.takeAny(Set.of("on", "and", "values"))) {
            add(clauses, Purpose.EXPRESSIONS, parser.expressions::list);
        } else {
            return in.takeAny(WRITE_WORDS);
        }
        return true;
    }

    private void insertedColumns(List<Clause> clauses) {
        if (in.is("(") && !startsAt(1)) {
            add(clauses, Purpose.ASSIGNED, () -> parser.enclosed(this::assignedList));
        }
        if (in.take("overriding")) {
            in.skip();
            in.take("value");
        }
    }

    private List<Node> assignedList() {
        return parser.commaList(this::assigned);
    }

    /** A field or an element after the column is no part of its name. */
    private @Nullable Node assigned() {
        if (!in.isName(0)) {
            return null;
        }
        QualifiedName name = new QualifiedName(List.of(in.skip()));
        Node column = new Column(in.since(in.at - 1), name);
        while (in.is("[") || in.take(".")) {
            in.skip();
        }
        return column;
    }

    private @Nullable Node item() {
        int start = in.at;
        Node value = parser.expressions.expression();
        if (value == null) {
            return null;
        }
        boolean labelled = (in.peek(1).isName() && in.take("as")) || (in.isName(0) && !parser.endsQuery());
        Token label = labelled ? in.skip() : null;
        return new Item(in.since(start), value, label);
    }

    /** Names that are neither columns nor relations, such as PL/pgSQL's variables after {@code INTO}. */
    private void skipVariables() {
        in.take("strict");
        parser.commaList(() -> in.isName(0) ? in.name() : null);
    }

    private void add(List<Clause> clauses, Purpose purpose, Supplier<List<Node>> reader) {
        int start = in.at;
        List<Node> nodes = reader.get();
        if (in.at > start) {
            clauses.add(new Clause(in.since(start), purpose, nodes));
        }
    }
}
