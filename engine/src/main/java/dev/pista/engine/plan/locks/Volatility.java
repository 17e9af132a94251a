package dev.pista.engine.plan.locks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.BuiltInTypes;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a new column's default has to be computed for every row. PostgreSQL decides that after inlining SQL
 * functions, so the server is asked where it can be; for functions that the plan has only just made, its rules are
 * followed here.
 */
final class Volatility {
    private static final Set<String> NOT_STRICT = Set.of(
            "case", "coalesce", "nullif", "greatest", "least", "and", "or", "is", "array", "row", "concat", "format");

    private final SimulatedSchema simulated;
    private final List<String> searchPath;
    private final Set<Routine> beingInlined = new HashSet<>();
    private boolean usesChangedRoutine;

    private Volatility(SimulatedSchema simulated, List<String> searchPath) {
        this.simulated = simulated;
        this.searchPath = searchPath;
    }

    /** {@code REWRITE} if the default is volatile, {@code MAY_REWRITE} if that cannot be known, otherwise {@code NONE}. */
    static Work ofDefault(Expression expression, SimulatedSchema simulated, List<String> searchPath) {
        Node value = expression.syntax().root();
        if (simulated.server.isOffline()) {
            return calls(value).findAny().isEmpty() ? Work.NONE : Work.MAY_REWRITE;
        }
        Volatility volatility = new Volatility(simulated, searchPath);
        Work byNames = volatility.of(value);
        boolean sequence =
                value.uncast() instanceof Node.Call call && call.name().name().equals("nextval");
        if (byNames != Work.REWRITE || volatility.usesChangedRoutine || sequence) {
            return byNames;
        }
        return simulated.server.isVolatile(expression, searchPath).orElse(true) ? Work.REWRITE : Work.NONE;
    }

    private Work of(Node value) {
        boolean volatileOperator = value.all(Node.Operation.class).stream()
                .map(Node.Operation::symbol)
                .filter(Objects::nonNull)
                .flatMap(symbol -> Phrases.places(symbol, searchPath).stream())
                .map(simulated.server::anyVolatile)
                .anyMatch(Boolean.TRUE::equals);
        return heaviest(
                Stream.concat(calls(value).map(this::ofCall), Stream.of(volatileOperator ? Work.REWRITE : Work.NONE)));
    }

    private Work ofCall(Node.Call call) {
        List<Work> candidates = new ArrayList<>();
        for (Name place : Phrases.places(call.name(), searchPath)) {
            boolean changed = simulated.routines.isChanged(place);
            usesChangedRoutine |= changed;
            List<Routine> routines = bestFitting(
                    simulated.routines.candidates(place, call.arguments().size()), call);
            routines.forEach(
                    routine -> candidates.add(of(routine, call.arguments().size())));
            Boolean onServer = (changed || !routines.isEmpty()) ? null : simulated.server.anyVolatile(place);
            if (onServer != null) {
                candidates.add(onServer ? Work.REWRITE : Work.NONE);
            }
        }
        return candidates.isEmpty() && simulated.extensionPending ? Work.MAY_REWRITE : heaviest(candidates.stream());
    }

    /** Of several overloads, those that take exactly the types that the arguments show; all of them if none does. */
    private List<Routine> bestFitting(List<Routine> overloads, Node.Call call) {
        List<Routine> exact = overloads.size() < 2
                ? overloads
                : overloads.stream().filter(routine -> fits(routine, call)).toList();
        return exact.isEmpty() ? overloads : exact;
    }

    private boolean fits(Routine routine, Node.Call call) {
        List<TypeRef> inputs = Parameter.inputTypes(routine.parameters());
        return IntStream.range(0, Math.min(inputs.size(), call.arguments().size()))
                .allMatch(i -> typeOf(call.arguments().get(i).unwrapped())
                        .map(type -> simulated.types.use(inputs.get(i)).isSameType(simulated.types.use(type)))
                        .orElse(true));
    }

    /** The type of a constant or a cast. A bare string counts as text, which PostgreSQL prefers. */
    private Optional<TypeRef> typeOf(Node value) {
        if (value instanceof Node.Cast cast) {
            return Optional.of(BuiltInTypes.read(
                    cast.type(),
                    written -> Phrases.places(requireNonNull(cast.type().written()), searchPath).stream()
                            .filter(simulated.types::has)
                            .findFirst()
                            .orElse(written)));
        }
        return Optional.ofNullable(value instanceof Node.Constant ? Conditions.constant(value) : null)
                .map(constant -> TypeRef.builtIn(
                        switch (value.tokens().get(0).type()) {
                            case NUMBER -> constant.matches("\\d+") ? "integer" : "numeric";
                            case STRING -> "text";
                            default -> "boolean";
                        }));
    }

    private Work of(Routine routine, int arguments) {
        if (!beingInlined.add(routine)) {
            return Work.REWRITE;
        }
        Stream<Work> omitted = routine.parameters().stream()
                .filter(Parameter::isInput)
                .skip(arguments)
                .map(Parameter::defaultValue)
                .filter(Objects::nonNull)
                .map(value -> of(value.syntax().root()));
        Work own = routine.traits().volatility() == Routine.Volatility.VOLATILE
                ? inlined(routine).map(this::of).orElse(Work.REWRITE)
                : Work.NONE;
        Work work = heaviest(Stream.concat(Stream.of(own), omitted));
        beingInlined.remove(routine);
        return work;
    }

    /** The expression that the planner puts in place of a call, if the function is simple enough. */
    private Optional<Node> inlined(Routine routine) {
        if (!routine.language().equals("sql")
                || routine.traits().securityDefiner()
                || !routine.settings().isEmpty()
                || routine.returnsSet()) {
            return Optional.empty();
        }
        Node body = routine.syntax().orElseThrow().root();
        List<Node> statements = body instanceof Node.Opaque ? body.children() : List.of(body);
        return Optional.ofNullable(statements.size() == 1 ? soleValue(statements.get(0)) : null)
                .filter(value -> value.tokens().stream().noneMatch(token -> token.is("select") || token.is("over")))
                .filter(value -> calls(value)
                        .flatMap(call -> Phrases.places(call.name(), searchPath).stream())
                        .noneMatch(simulated.server::anySpansRows))
                .filter(value -> !routine.traits().strict() || isStrict(value.tokens(), routine));
    }

    /** The expression of a {@code RETURN}, or of a {@code SELECT} that has nothing else. */
    private static @Nullable Node soleValue(Node statement) {
        if (!(statement instanceof Node.Query)) {
            return statement;
        }
        return statement.all(Node.Item.class).stream()
                .findFirst()
                .filter(item -> item.tokens().size() + 1 == statement.tokens().size())
                .map(Node.Item::value)
                .orElse(null);
    }

    /** Whether the expression by itself gives null for any null argument, as the function promises. */
    private static boolean isStrict(List<Token> expression, Routine routine) {
        List<Parameter> inputs =
                routine.parameters().stream().filter(Parameter::isInput).toList();
        Set<String> used = expression.stream().map(Token::value).collect(toSet());
        return expression.stream().noneMatch(token -> NOT_STRICT.stream().anyMatch(token::is))
                && IntStream.range(0, inputs.size())
                        .allMatch(i -> used.contains("$" + (i + 1))
                                || used.contains(inputs.get(i).name()));
    }

    private static Stream<Node.Call> calls(Node value) {
        return value.all(Node.Call.class).stream().filter(call -> !call.name().isKeyword());
    }

    private static Work heaviest(Stream<Work> works) {
        return works.max(Comparator.naturalOrder()).orElse(Work.NONE);
    }
}
