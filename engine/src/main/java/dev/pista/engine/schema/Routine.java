package dev.pista.engine.schema;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.text.syntax.Syntax;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A function or procedure.
 *
 * @param returns null for a procedure; filled in from the output parameters ({@code record} for several) where a file
 *     omits it or says {@code RETURNS TABLE}. Types here have no modifiers
 * @param language in lower case
 * @param settings its {@code SET} clauses in order
 */
public record Routine(
        Name name,
        List<Parameter> parameters,
        @Nullable TypeRef returns,
        boolean returnsSet,
        String language,
        Body body,
        Traits traits,
        List<Setting> settings)
        implements SchemaObject {
    public Routine {
        parameters = List.copyOf(parameters);
        settings = List.copyOf(settings);
    }

    public sealed interface Body {}

    /** A body given as a string. For a C function it is the symbol in {@code library}. */
    public record Source(String text, @Nullable String library) implements Body {}

    /** A SQL-standard body: {@code RETURN ...} or {@code BEGIN ATOMIC ... END}, keywords included. */
    public record Standard(Expression text) implements Body {}

    /**
     * What the planner is told about it.
     *
     * @param parallel {@code UNSAFE}, {@code RESTRICTED} or {@code SAFE}
     * @param cost filled in: 1 for C and internal functions, otherwise 100
     * @param rows filled in: 1000 for a set, otherwise 0
     */
    public record Traits(
            Volatility volatility,
            boolean strict,
            boolean securityDefiner,
            boolean leakproof,
            String parallel,
            float cost,
            float rows,
            boolean window,
            @Nullable Name support) {}

    public enum Volatility {
        IMMUTABLE,
        STABLE,
        VOLATILE
    }

    /** A name in lower case, and the items of its value without quotes: several only for a list like a search path. */
    public record Setting(String name, List<String> values) {
        public Setting {
            values = List.copyOf(values);
        }
    }

    /** The body as a tree; empty unless it is in SQL or PL/pgSQL. */
    public Optional<Syntax> syntax() {
        if (body instanceof Source source) {
            return switch (language) {
                case "sql" -> Optional.of(Syntax.of(source.text()));
                case "plpgsql" -> Optional.of(Syntax.ofPlpgsql(source.text()));
                default -> Optional.empty();
            };
        }
        return Optional.of(((Standard) body).text().syntax());
    }

    public boolean isProcedure() {
        return returns == null;
    }

    @Override
    public ObjectId id() {
        return ObjectId.routine(name, Parameter.inputTypes(parameters));
    }

    /** Whether it can be called with so many arguments. */
    public boolean accepts(int arguments) {
        List<Parameter> inputs = parameters.stream().filter(Parameter::isInput).toList();
        long required =
                inputs.stream().filter(input -> input.defaultValue() == null).count();
        boolean variadic = inputs.stream().anyMatch(input -> input.mode() == Parameter.Mode.VARIADIC);
        return arguments >= required && (variadic || arguments <= inputs.size());
    }

    /** The lists of argument types that it accepts. */
    public Set<List<TypeRef>> calls() {
        List<TypeRef> types = id().arguments();
        long optional = parameters.stream()
                .filter(parameter -> parameter.defaultValue() != null)
                .count();
        return IntStream.rangeClosed(types.size() - (int) optional, types.size())
                .mapToObj(count -> types.subList(0, count))
                .collect(toSet());
    }

    /** Whether some call fits both, and would fail as ambiguous. */
    public boolean sharesCallsWith(Routine other) {
        return name.equals(other.name) && !Collections.disjoint(calls(), other.calls());
    }
}
