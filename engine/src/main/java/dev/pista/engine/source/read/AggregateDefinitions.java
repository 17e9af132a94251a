package dev.pista.engine.source.read;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.ddl.RoutineDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads {@code CREATE AGGREGATE}. */
final class AggregateDefinitions {
    private static final TypeRef INTERNAL = TypeRef.builtIn("internal");

    /** The second list is that of {@code ORDER BY}. */
    private record Arguments(List<Parameter> direct, List<Parameter> ordered) {
        boolean isOrderedSet() {
            return !ordered.isEmpty();
        }

        /** A variadic list of direct arguments stands for the ordered ones too. */
        List<TypeRef> types() {
            boolean variadic = direct.stream().anyMatch(parameter -> parameter.mode() == Parameter.Mode.VARIADIC);
            return Parameter.inputTypes(
                    variadic
                            ? direct
                            : Stream.concat(direct.stream(), ordered.stream()).toList());
        }

        /** What the transition function takes. */
        List<TypeRef> after(TypeRef state) {
            return Stream.concat(Stream.of(state), Parameter.inputTypes(isOrderedSet() ? ordered : direct).stream())
                    .toList();
        }
    }

    private final DefinitionNames names;
    private final Attributes attributes = new Attributes();

    AggregateDefinitions(DefinitionStatement statement) {
        names = new DefinitionNames(statement);
    }

    Definition create(Phrase phrase) {
        Name name = names.declared(Kind.ROUTINE, phrase).qualifiedName();
        Phrase first = phrase.parenthesized();
        boolean oldSyntax = phrase.isEmpty();
        DefinitionSettings settings = new DefinitionSettings(oldSyntax ? first : phrase.parenthesized());
        Arguments arguments = oldSyntax ? baseType(settings.require("basetype")) : arguments(first);

        TypeRef state = settings.require("stype", "stype1").type();
        attributes
                .put("arguments", RoutineDdl.aggregateArguments(arguments.direct(), arguments.ordered()))
                .name(
                        "sfunc",
                        names.function(settings.require("sfunc", "sfunc1").name(), arguments.after(state)))
                .unless("UNSAFE", "parallel", settings.word("parallel", "UNSAFE", "SAFE", "RESTRICTED"))
                .flag("hypothetical", settings.flag("hypothetical", false));
        addMode("", state, arguments, settings);
        addFunction("combinefunc", List.of(state, state), settings);
        addFunction("serialfunc", List.of(INTERNAL), settings);
        addFunction("deserialfunc", List.of(TypeRef.builtIn("bytea"), INTERNAL), settings);
        settings.take("mstype").map(Phrase::type).ifPresent(moving -> {
            addMode("m", moving, arguments, settings);
            addFunction("msfunc", arguments.after(moving), settings);
            addFunction("minvfunc", arguments.after(moving), settings);
        });
        List<TypeRef> twice = Stream.concat(arguments.types().stream(), arguments.types().stream())
                .toList();
        settings.take("sortop")
                .ifPresent(operator -> attributes.operator("sortop", names.operator(operator.operator(), twice)));
        settings.expectAllTaken();
        return attributes.of(ObjectId.routine(name, arguments.types()));
    }

    /** The attributes of the plain mode, or behind an {@code m} those of the moving-aggregate mode. */
    private void addMode(String mode, TypeRef state, Arguments arguments, DefinitionSettings settings) {
        String usual = arguments.isOrderedSet() ? "READ_WRITE" : "READ_ONLY";
        boolean extra = settings.flag(mode + "finalfunc_extra", false);
        attributes
                .put(mode + "stype", state.sql())
                .unless(
                        "0",
                        mode + "sspace",
                        String.valueOf(settings.take(mode + "sspace")
                                .map(Phrase::number)
                                .orElse(0)))
                .text(mode + "initcond", settings.text(mode + "initcond", mode + "initcond1"))
                .flag(mode + "finalfunc_extra", extra)
                .unless(
                        usual,
                        mode + "finalfunc_modify",
                        settings.word(mode + "finalfunc_modify", usual, "READ_ONLY", "SHAREABLE", "READ_WRITE"));
        List<TypeRef> finalArguments = new ArrayList<>(List.of(state));
        if (extra) {
            finalArguments.addAll(arguments.types());
        } else if (arguments.isOrderedSet()) {
            finalArguments.addAll(Parameter.inputTypes(arguments.direct()));
        }
        addFunction(mode + "finalfunc", finalArguments, settings);
    }

    private void addFunction(String attribute, List<TypeRef> arguments, DefinitionSettings settings) {
        settings.take(attribute)
                .ifPresent(value -> attributes.name(attribute, names.function(value.name(), arguments)));
    }

    private static Arguments arguments(Phrase list) {
        if (list.accept("*")) {
            list.expectEnd();
            return new Arguments(List.of(), List.of());
        }
        List<Parameter> direct = list.until("order").parameters();
        return new Arguments(direct, list.accept("order", "by") ? list.parameters() : List.of());
    }

    private static Arguments baseType(Phrase type) {
        boolean none = type.copy().name().name().equalsIgnoreCase("any");
        return new Arguments(
                none ? List.of() : List.of(new Parameter(Parameter.Mode.IN, "", type.type(), null)), List.of());
    }
}
