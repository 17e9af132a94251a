package dev.pista.engine.source.read;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.RangeType;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.TypeRef;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds what the names in a definition stand for. A routine or operator is told from its namesakes by its arguments. */
final class DefinitionNames {
    private static final int NO_FIT = -1;

    private final DefinitionStatement statement;

    DefinitionNames(DefinitionStatement statement) {
        this.statement = statement;
    }

    static ObjectId operatorId(Name name, List<TypeRef> operands) {
        return new ObjectId(Kind.OPERATOR, name.schema(), "", name.name(), operands);
    }

    /** The id of what the statement creates. */
    ObjectId declared(Kind kind, Phrase phrase) {
        phrase.accept("if", "not", "exists");
        return ObjectId.of(kind, statement.declaredName(phrase.name()));
    }

    Name of(Kind kind, Phrase phrase) {
        Name written = phrase.name();
        Name found = statement.resolve(kind, written);
        // An estimator, a handler and the like have one signature, which a built-in one of that name has too.
        boolean builtIn = kind == Kind.ROUTINE
                && statement.settings().findsBuiltInBefore(written, found)
                && !statement.builtInSignatures(kind, written.name()).isEmpty();
        return builtIn ? written : found;
    }

    /** The function that suits these arguments best and, of equals, the first on the path. */
    Name function(Name written, List<TypeRef> arguments) {
        Name best = statement.resolve(Kind.ROUTINE, written);
        int bestFit = NO_FIT;
        if (written.schema().isEmpty()) {
            for (String schema : statement.settings().lookupOrder(written.name())) {
                Name candidate = new Name(schema, written.name());
                int fit = fit(candidate, arguments);
                if (fit > bestFit) {
                    best = candidate;
                    bestFit = fit;
                }
            }
        }
        return best;
    }

    /** A function of the name that is not known to suit is still better than none, unless it is built in. */
    private int fit(Name function, List<TypeRef> arguments) {
        boolean builtIn = function.schema().isEmpty();
        List<List<TypeRef>> signatures = builtIn
                ? statement.builtInSignatures(Kind.ROUTINE, function.name())
                : statement.overloads(function).stream()
                        .map(ObjectId::arguments)
                        .toList();
        Surroundings database = statement.surroundings();
        boolean exists =
                !builtIn && (!signatures.isEmpty() || (database != null && database.has(Kind.ROUTINE, function)));
        return signatures.stream()
                .mapToInt(parameters -> fit(parameters, arguments))
                .reduce(exists ? 0 : NO_FIT, Math::max);
    }

    /** One more than the number of exact matches, if each argument can be passed without a conversion. */
    private int fit(List<TypeRef> parameters, List<TypeRef> arguments) {
        if (parameters.size() != arguments.size()) {
            return NO_FIT;
        }
        int fit = 1;
        for (int i = 0; i < parameters.size(); i++) {
            TypeRef argument = arguments.get(i).withoutModifier();
            if (parameters.get(i).equals(argument)) {
                fit++;
            } else if (!accepts(parameters.get(i), argument)) {
                return NO_FIT;
            }
        }
        return fit;
    }

    private boolean accepts(TypeRef parameter, TypeRef argument) {
        SchemaObject declared = argument.array() ? null : statement.find(ObjectId.of(Kind.TYPE, argument.name()));
        TypeRef base = declared instanceof Domain domain ? domain.base().withoutModifier() : argument;
        return parameter.equals(base)
                || switch (parameter.array() || !parameter.name().schema().isEmpty()
                        ? ""
                        : parameter.name().name()) {
                    case "any", "anyelement", "anycompatible" -> true;
                    case "anyarray", "anycompatiblearray" ->
                        base.array() || base.name().name().endsWith("array");
                    case "anynonarray", "anycompatiblenonarray" -> !base.array();
                    case "anyenum" -> declared instanceof EnumType;
                    case "anyrange", "anycompatiblerange", "anymultirange", "anycompatiblemultirange" ->
                        declared instanceof RangeType || base.name().name().endsWith("range");
                    case "text" -> base.isBuiltIn("character varying");
                    case "inet" -> base.isBuiltIn("cidr");
                    default -> false;
                };
    }

    /** Reads {@code name(arguments)}. The arguments may be left out for a function that has no namesake in the files. */
    ObjectId signature(Phrase phrase) {
        Phrase start = phrase.copy();
        Name written = phrase.name();
        if (phrase.startsWith("(")) {
            List<TypeRef> arguments =
                    Parameter.inputTypes(phrase.parenthesized().parameters());
            return ObjectId.routine(function(written, arguments), arguments);
        }
        Name name = statement.resolve(Kind.ROUTINE, written);
        List<ObjectId> namesakes = statement.overloads(name);
        if (namesakes.size() != 1) {
            throw start.error("give the argument types of function " + name);
        }
        return namesakes.get(0);
    }

    /** Nearly every symbol is built in for some types, so an operator on other types is looked for beside those. */
    Name operator(Name written, List<TypeRef> operands) {
        if (!written.schema().isEmpty()) {
            return statement.resolve(Kind.OPERATOR, written);
        }
        Name own = statement.declaredName(written);
        if (statement.builtInSignatures(Kind.OPERATOR, written.name()).contains(operands)
                && (statement.settings().findsBuiltInBefore(written, own)
                        || statement.find(operatorId(own, operands)) == null)) {
            return written;
        }
        List<Name> nearby = operands.stream()
                .map(type -> type.name().sibling(written.name()))
                .filter(name -> !name.schema().isEmpty())
                .toList();
        Surroundings database = statement.surroundings();
        return Stream.concat(Stream.of(own), nearby.stream())
                .filter(name -> statement.find(operatorId(name, operands)) != null)
                .findFirst()
                .or(() -> nearby.stream()
                        .filter(name -> database != null && database.has(Kind.OPERATOR, name))
                        .findFirst())
                .orElseGet(() -> statement.resolve(Kind.OPERATOR, written));
    }

    /** Replaces a declared definition. Altering any other, such as a built-in one, is not supported. */
    void alter(ObjectId id, BiConsumer<Definition, Attributes> change) {
        if (statement.find(id) instanceof Definition definition) {
            Attributes attributes = new Attributes(definition);
            change.accept(definition, attributes);
            statement.replace(attributes.of(id));
        } else {
            statement.unsupported();
        }
    }
}
