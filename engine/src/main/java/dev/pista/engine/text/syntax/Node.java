package dev.pista.engine.text.syntax;

import dev.pista.engine.text.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A piece of SQL. Its tokens give its position; those that no child holds are its own keywords and punctuation. */
public sealed interface Node {
    /** Never empty, except at the root of an empty text. */
    List<Token> tokens();

    /** In the order of the text. */
    default List<Node> children() {
        return List.of();
    }

    /** A column, a variable, or with {@code *} as its last part all columns. */
    record Column(@Override List<Token> tokens, QualifiedName name) implements Node {
        public boolean isStar() {
            return name.last().is("*");
        }
    }

    /** A string, a number, a {@code $1}, or a keyword such as {@code null} or {@code current_date}. */
    record Constant(@Override List<Token> tokens) implements Node {
        public Token token() {
            return tokens.get(0);
        }
    }

    /**
     * The name of a type.
     *
     * @param name as {@code pg_type} has it, so {@code int4} for {@code integer}
     * @param written null where keywords spell the type
     * @param modifier as the server would print it, or empty
     */
    record Type(
            @Override List<Token> tokens, @Nullable QualifiedName written, String name, String modifier, boolean array)
            implements Node {}

    /** A cast in any of its three forms: {@code x::t}, {@code CAST(x AS t)} and {@code t 'x'}. */
    record Cast(@Override List<Token> tokens, Node value, Type type) implements Node {
        public boolean isTypedConstant() {
            return type.start() < value.start();
        }

        @Override
        public List<Node> children() {
            return isTypedConstant() ? List.of(type, value) : List.of(value, type);
        }
    }

    record Collate(@Override List<Token> tokens, Node value, QualifiedName collation) implements Node {
        @Override
        public List<Node> children() {
            return List.of(value);
        }
    }

    /** A call, or a construct that is written as one. The clauses hold what it sorts, filters and partitions by. */
    record Call(@Override List<Token> tokens, QualifiedName name, List<Node> arguments, List<Node> clauses)
            implements Node {
        @Override
        public List<Node> children() {
            return Stream.concat(arguments.stream(), clauses.stream()).toList();
        }
    }

    /**
     * An operator or a construct with operands.
     *
     * @param operator a symbol, or keywords in lower case: {@code and}, {@code is not null}, {@code not in},
     *     {@code = any}, {@code case}, {@code array}, {@code row}; {@code ()} for parentheses, {@code []} for a subscript
     *     and {@code .} for a field
     * @param symbol the name of an operator that is written as one
     */
    record Operation(
            @Override List<Token> tokens,
            String operator,
            @Nullable QualifiedName symbol,
            @Override List<Node> children)
            implements Node {}

    /** A {@code WITH} clause, the statements that set operations join, and what sorts and limits their result. */
    record Query(
            @Override List<Token> tokens,
            boolean recursive,
            List<CommonTable> with,
            List<Node> branches,
            List<Node> tail)
            implements Node {
        @Override
        public List<Node> children() {
            return Stream.of(with, branches, tail).<Node>flatMap(List::stream).toList();
        }
    }

    record CommonTable(@Override List<Token> tokens, Alias alias, Node query) implements Node {
        @Override
        public List<Node> children() {
            return List.of(alias, query);
        }
    }

    /** The command is {@code select}, {@code values}, {@code table}, {@code insert}, {@code update} and so on. */
    record Statement(@Override List<Token> tokens, String command, List<Clause> clauses) implements Node {
        @Override
        public List<Node> children() {
            return List.copyOf(clauses);
        }
    }

    record Clause(
            @Override List<Token> tokens,
            Purpose purpose,
            @Override List<Node> children) implements Node {}

    enum Purpose {
        /** The relation that a statement writes. */
        TARGET,
        /** Columns of the target. */
        ASSIGNED,
        /** The query whose rows are inserted. */
        ROWS,
        FROM,
        /** A select list, or {@code RETURNING}. */
        RESULT,
        /** Any other expressions. */
        EXPRESSIONS
    }

    /** A result column. */
    record Item(
            @Override List<Token> tokens,
            Node value,
            @Nullable Token label) implements Node {
        @Override
        public List<Node> children() {
            return List.of(value);
        }
    }

    /** The name is empty in a bare list of columns. The children are the types, where the list gives them. */
    record Alias(
            @Override List<Token> tokens,
            String name,
            List<String> columns,
            @Override List<Node> children) implements Node {}

    /** A name where a relation stands. It may still mean a query that {@code WITH} defines. */
    record Relation(
            @Override List<Token> tokens,
            QualifiedName name,
            boolean only,
            @Nullable Alias alias) implements Node {
        @Override
        public List<Node> children() {
            return alias == null ? List.of() : List.of(alias);
        }
    }

    /** Any other item of {@code FROM}: a subquery, a call, or a join in parentheses. */
    record Derived(
            @Override List<Token> tokens,
            Node source,
            boolean lateral,
            @Nullable Alias alias) implements Node {
        @Override
        public List<Node> children() {
            return alias == null ? List.of(source) : List.of(source, alias);
        }
    }

    /** The condition is that of {@code ON}, or the columns of {@code USING}. */
    record Join(
            @Override List<Token> tokens, Node left, Node right, boolean natural, boolean using, List<Node> condition)
            implements Node {
        @Override
        public List<Node> children() {
            return Stream.concat(Stream.of(left, right), condition.stream()).toList();
        }
    }

    /** A partition's {@code FOR VALUES}: the values of a list, or the lower and the upper end of a range. */
    record Bound(@Override List<Token> tokens, Strategy strategy, List<Node> values, List<Node> upper) implements Node {
        @Override
        public List<Node> children() {
            return Stream.concat(values.stream(), upper.stream()).toList();
        }
    }

    enum Strategy {
        LIST,
        RANGE,
        HASH
    }

    /** PL/pgSQL's {@code EXECUTE}: what its string will name is not known. */
    record Dynamic(@Override List<Token> tokens, @Override List<Node> children) implements Node {}

    /** Several statements, or syntax that is not known, with the expressions and queries that were found in it. */
    record Opaque(@Override List<Token> tokens, @Override List<Node> children) implements Node {}

    /** The offset of its first char in the text. */
    default int start() {
        return tokens().isEmpty() ? 0 : tokens().get(0).start();
    }

    default int end() {
        return tokens().isEmpty() ? 0 : tokens().get(tokens().size() - 1).end();
    }

    /** Whether it is nothing but this lower-case word, or an {@link Operation} with this operator. */
    default boolean is(String word) {
        return this instanceof Operation operation
                ? operation.operator().equals(word)
                : tokens().size() == 1 && tokens().get(0).is(word);
    }

    /** Without the parentheses around it. */
    default Node unwrapped() {
        return is("()") ? children().get(0).unwrapped() : this;
    }

    /** Without the parentheses and casts around it. */
    default Node uncast() {
        return unwrapped() instanceof Cast cast ? cast.value().uncast() : unwrapped();
    }

    /** The nodes of a class at any depth, this one included, each before those that it holds. */
    default <T extends Node> List<T> all(Class<T> type) {
        List<T> found = new ArrayList<>();
        Deque<Node> open = new ArrayDeque<>(List.of(this));
        while (!open.isEmpty()) {
            Node node = open.pop();
            if (type.isInstance(node)) {
                found.add(type.cast(node));
            }
            List<Node> children = node.children();
            for (int i = children.size() - 1; i >= 0; i--) {
                open.push(children.get(i));
            }
        }
        return found;
    }
}
