package dev.pista.engine.explain;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.Parameter;
import dev.pista.engine.model.Routine;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.plan.Work;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says whether a new column's default has to be computed for every row. PostgreSQL decides that after inlining SQL
 * functions, so the server is asked where it can be; for functions that the plan has only just made, its rules are
 * followed here.
 */
final class Volatility {
    private static final Set<String> NOT_INLINED = Set.of(
            "from",
            "where",
            "group",
            "having",
            "order",
            "limit",
            "offset",
            "union",
            "intersect",
            "except",
            "distinct",
            ";",
            ",");
    private static final Set<String> NOT_STRICT = Set.of(
            "case", "coalesce", "nullif", "greatest", "least", "and", "or", "is", "array", "row", "concat", "format");

    private final Picture picture;
    private final List<String> searchPath;
    private final Set<Routine> beingInlined = new HashSet<>();
    private boolean usesChangedRoutine;

    private Volatility(Picture picture, List<String> searchPath) {
        this.picture = picture;
        this.searchPath = searchPath;
    }

    /** {@code REWRITE} if the default is volatile, {@code MAY_REWRITE} if that cannot be known, otherwise {@code NONE}. */
    static Work ofDefault(Expression expression, Picture picture, List<String> searchPath) {
        List<Token> tokens = Tokens.of(expression.sql());
        if (picture.server.isOffline()) {
            return Phrases.calls(tokens).isEmpty() ? Work.NONE : Work.MAY_REWRITE;
        }
        Volatility volatility = new Volatility(picture, searchPath);
        Work byNames = volatility.of(tokens);
        boolean sequence = Phrases.isAt(tokens, 0, "nextval");
        if (byNames != Work.REWRITE || volatility.usesChangedRoutine || sequence) {
            return byNames;
        }
        return picture.server.isVolatile(expression, searchPath).orElse(true) ? Work.REWRITE : Work.NONE;
    }

    private Work of(List<Token> tokens) {
        Stream<Work> operators = tokens.stream()
                .filter(Volatility::isOperator)
                .map(token -> ofOperator(new Phrases.Call(Name.bare(token.value()), List.of())));
        return heaviest(Stream.concat(Phrases.calls(tokens).stream().map(this::of), operators));
    }

    private Work ofOperator(Phrases.Call operator) {
        return operator.places(searchPath).stream()
                        .map(picture.server::anyVolatile)
                        .anyMatch(Boolean.TRUE::equals)
                ? Work.REWRITE
                : Work.NONE;
    }

    private Work of(Phrases.Call call) {
        List<Work> candidates = new ArrayList<>();
        for (Name place : call.places(searchPath)) {
            boolean changed = picture.routines.isChanged(place);
            usesChangedRoutine |= changed;
            List<Routine> routines = bestFitting(
                    picture.routines.candidates(place, call.arguments().size()), call);
            routines.forEach(
                    routine -> candidates.add(of(routine, call.arguments().size())));
            Boolean onServer = (changed || !routines.isEmpty()) ? null : picture.server.anyVolatile(place);
            if (onServer != null) {
                candidates.add(onServer ? Work.REWRITE : Work.NONE);
            }
        }
        return candidates.isEmpty() && picture.extensionPending ? Work.MAY_REWRITE : heaviest(candidates.stream());
    }

    /** Of several overloads, those that take exactly the types that the arguments show; all of them if none does. */
    private List<Routine> bestFitting(List<Routine> overloads, Phrases.Call call) {
        List<Routine> exact = overloads.size() < 2
                ? overloads
                : overloads.stream().filter(routine -> fits(routine, call)).toList();
        return exact.isEmpty() ? overloads : exact;
    }

    private boolean fits(Routine routine, Phrases.Call call) {
        List<TypeRef> inputs = Parameter.inputTypes(routine.parameters());
        CastChain casts = new CastChain(picture, searchPath);
        return IntStream.range(0, Math.min(inputs.size(), call.arguments().size()))
                .allMatch(i -> casts.typeOf(call.arguments().get(i))
                        .map(picture.types.use(inputs.get(i))::isSameType)
                        .orElse(true));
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
                .map(value -> of(Tokens.of(value.sql())));
        Work own = routine.traits().volatility() == Routine.Volatility.VOLATILE
                ? inlined(routine).map(this::of).orElse(Work.REWRITE)
                : Work.NONE;
        Work work = heaviest(Stream.concat(Stream.of(own), omitted));
        beingInlined.remove(routine);
        return work;
    }

    /** The expression that the planner puts in place of a call, if the function is simple enough. */
    private Optional<List<Token>> inlined(Routine routine) {
        if (!routine.language().equals("sql")
                || routine.traits().securityDefiner()
                || !routine.settings().isEmpty()
                || routine.returnsSet()) {
            return Optional.empty();
        }
        List<Token> body = Tokens.of(
                routine.body() instanceof Routine.Source source
                        ? source.text()
                        : ((Routine.Standard) routine.body()).text().sql());
        if (Phrases.isAt(body, 0, "begin")) {
            body = body.subList(2, body.size() - 1);
        }
        while (Phrases.isAt(body, body.size() - 1, ";")) {
            body = body.subList(0, body.size() - 1);
        }
        if (!Phrases.isAt(body, 0, "select") && !Phrases.isAt(body, 0, "return")) {
            return Optional.empty();
        }
        List<Token> expression = body.subList(1, body.size());
        boolean simple = Phrases.find(expression, token -> NOT_INLINED.stream().anyMatch(token::is)) < 0
                && expression.stream().noneMatch(token -> token.is("select") || token.is("over"))
                && Phrases.calls(expression).stream()
                        .flatMap(call -> call.places(searchPath).stream())
                        .noneMatch(picture.server::anySpansRows)
                && (!routine.traits().strict() || isStrict(expression, routine));
        return simple ? Optional.of(expression) : Optional.empty();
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

    private static boolean isOperator(Token token) {
        return token.type() == Token.Type.SYMBOL
                && "()[],.:;".indexOf(token.value().charAt(0)) < 0;
    }

    private static Work heaviest(Stream<Work> works) {
        return works.max(Comparator.naturalOrder()).orElse(Work.NONE);
    }
}
