package dev.pista.engine.workflow.lint;

import dev.pista.engine.schema.BuiltInTypes;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds defaults and conditions that do not mean what they seem to. */
final class ExpressionChecks {
    private static final Set<String> RELATIVE_TIMES = Set.of("now", "today", "tomorrow", "yesterday");
    private static final Set<String> CLOCKS = Set.of(
            "now",
            "clock_timestamp",
            "statement_timestamp",
            "transaction_timestamp",
            "current_timestamp",
            "current_date",
            "localtimestamp");
    private static final Pattern MENTIONS_NULL = Pattern.compile("(?i)[=>(,]\\s*null\\b|\\bnull\\s*[=<!]");
    private static final Pattern MENTIONS_TIME = Pattern.compile("(?i)now|timestamp|current_date");

    private ExpressionChecks() {}

    static void comparisonWithNull(Inspection in) {
        for (SchemaObject object : in.schema.objects()) {
            conditions(object).stream()
                    .filter(condition -> MENTIONS_NULL.matcher(condition.sql()).find())
                    .map(Expression::syntax)
                    .flatMap(tree -> tree.root().all(Node.Operation.class).stream())
                    .flatMap(operation -> nullComparison(operation, isCheck(object)).stream())
                    .findFirst()
                    .ifPresent(message -> in.report(object.id(), message));
        }
    }

    static void frozenDefault(Inspection in) {
        for (Column column : in.columns()) {
            Expression value = column.defaultValue();
            if (value != null
                    && isTime(in.schema.baseType(column.type()))
                    && value.sql().contains("'")) {
                Node root = value.syntax().root();
                Stream.concat(
                                Stream.of(root),
                                root.all(Node.Cast.class).stream()
                                        .filter(cast -> isTime(BuiltInTypes.read(cast.type(), name -> name)))
                                        .map(Node.Cast::value))
                        .map(Node::unwrapped)
                        .filter(ExpressionChecks::isRelativeTime)
                        .findFirst()
                        .ifPresent(
                                constant -> in.report(
                                        column.id(),
                                        value.syntax().text(constant)
                                                + " is evaluated once, when the default is created; use now() or current_date"));
            }
        }
    }

    static void localTimeDefault(Inspection in) {
        for (Column column : in.columns()) {
            Expression value = column.defaultValue();
            if (value != null
                    && in.schema.baseType(column.type()).isBuiltIn("timestamp without time zone")
                    && isClock(value.syntax().root().uncast())) {
                in.report(
                        column.id(),
                        "the default is the time in the writing session's TimeZone, and the zone is not stored");
            }
        }
    }

    static void checkExpires(Inspection in) {
        for (SchemaObject object : in.schema.objects()) {
            for (Expression check : isCheck(object) ? conditions(object) : List.<Expression>of()) {
                if (MENTIONS_TIME.matcher(check.sql()).find()
                        && expires(check.syntax().root())) {
                    in.report(object.id(), "rows that pass it today will violate it as time goes by");
                }
            }
        }
    }

    /** Whether the node reads the time of day or the date. */
    static boolean isClock(Node node) {
        return node instanceof Node.Call call
                ? CLOCKS.contains(call.name().name())
                : node instanceof Node.Constant constant
                        && constant.token().type() == Token.Type.WORD
                        && CLOCKS.contains(constant.token().value());
    }

    private static boolean isCheck(SchemaObject object) {
        return object instanceof DomainConstraint
                || (object instanceof Constraint constraint && constraint.body() instanceof Constraint.Check);
    }

    private static List<Expression> conditions(SchemaObject object) {
        Stream<@Nullable Expression> all = Stream.empty();
        if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.Check check) {
            return List.of(check.expression());
        } else if (object instanceof DomainConstraint constraint) {
            return List.of(constraint.check());
        } else if (object instanceof View view) {
            return List.of(view.query());
        } else if (object instanceof Index index && index.parent() == null) {
            all = Stream.ofNullable(index.shape().predicate());
        } else if (object instanceof Trigger trigger) {
            all = Stream.ofNullable(trigger.condition());
        } else if (object instanceof Policy policy) {
            all = Stream.concat(Stream.ofNullable(policy.using()), Stream.ofNullable(policy.withCheck()));
        }
        return all.toList();
    }

    /** A NULL in the list of an {@code IN} turns false into NULL, which matters only where NULL passes. */
    private static Optional<String> nullComparison(Node.Operation operation, boolean inCheck) {
        String operator = operation.operator();
        List<Node> operands = operation.children();
        if (Set.of("=", "<>", "!=").contains(operator) && operands.stream().anyMatch(ExpressionChecks::isNull)) {
            return Optional.of(operator + " NULL is never true or false; write "
                    + (operator.equals("=") ? "IS NULL" : "IS NOT NULL"));
        }
        boolean negated = operator.equals("not in") || operator.equals("<> all") || operator.equals("!= all");
        boolean listsNull = (negated || operator.equals("in") || operator.equals("= any"))
                && operands.stream()
                        .skip(1)
                        .map(Node::uncast)
                        .flatMap(
                                list -> list.is("row") || list.is("array") ? list.children().stream() : Stream.of(list))
                        .anyMatch(ExpressionChecks::isNull);
        if (!listsNull || negated == inCheck) {
            return Optional.empty();
        }
        return Optional.of(
                negated
                        ? "NOT IN with a NULL in its list is never true"
                        : "IN with a NULL in its list is never false, so every value passes");
    }

    private static boolean isNull(Node node) {
        return node.uncast() instanceof Node.Constant constant
                && constant.token().is("null");
    }

    private static boolean isTime(TypeRef type) {
        return type.isBuiltIn("date")
                || (type.name().schema().isEmpty() && type.name().name().startsWith("time"));
    }

    private static boolean isRelativeTime(Node node) {
        return node instanceof Node.Constant constant
                && constant.token().type() == Token.Type.STRING
                && RELATIVE_TIMES.contains(constant.token().value().strip().toLowerCase(Locale.ROOT));
    }

    /** Whether a column must be later than the clock, which will overtake it. */
    private static boolean expires(Node condition) {
        Node node = condition.unwrapped();
        if (node.is("and") || node.is("or")) {
            return node.children().stream().anyMatch(ExpressionChecks::expires);
        }
        boolean greater = node.is(">") || node.is(">=");
        if (!(greater || node.is("<") || node.is("<=")) || node.children().size() != 2) {
            return false;
        }
        Node earlier = node.children().get(greater ? 1 : 0).uncast();
        boolean shifted =
                (earlier.is("+") || earlier.is("-")) && earlier.children().size() == 2;
        return isClock(shifted ? earlier.children().get(0).uncast() : earlier)
                && node.children().get(greater ? 0 : 1).uncast() instanceof Node.Column;
    }
}
