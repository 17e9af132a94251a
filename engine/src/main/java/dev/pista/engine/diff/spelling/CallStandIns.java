package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Replaces calls of the schema's functions by expressions of the same type that show their arguments. These need no
 * privilege, are neither inlined nor folded, and work for a function that the plan has yet to create or replace.
 */
final class CallStandIns {
    private CallStandIns() {}

    static List<Part> replace(List<Part> text, VisibleObjects vocabulary) {
        return Parts.replace(text, (level, i) -> {
            Part part = level.get(i);
            return part instanceof Call call && !call.inFrom()
                    ? standIn(call, vocabulary).orElse(List.of(part))
                    : List.of(part);
        });
    }

    /** Empty where only the server could tell which function is meant, or what it returns. */
    private static Optional<List<Part>> standIn(Call call, VisibleObjects vocabulary) {
        List<List<Part>> arguments = Parts.split(call.arguments(), ",");
        List<SchemaObject> candidates = vocabulary.futureRoutines(call.routine().name()).stream()
                .filter(routine -> !(routine instanceof Routine known) || takes(known, arguments.size()))
                .toList();
        if (candidates.size() != 1
                || !(candidates.get(0) instanceof Routine routine)
                || !routine.name().equals(call.routine())
                || !isPlain(routine)) {
            return Optional.empty();
        }
        List<Parameter> inputs = inputs(routine);
        List<List<Part>> shown =
                new ArrayList<>(List.of(List.of(new Text(call.routine().sql()))));
        for (int i = 0; i < arguments.size(); i++) {
            List<Part> argument = arguments.get(i);
            boolean named =
                    Parts.at(argument, 1).is("=>") || Parts.at(argument, 1).is(":=");
            Optional<Parameter> parameter = named && argument.get(0) instanceof Word name
                    ? inputs.stream()
                            .filter(input -> input.name().equals(name.value()))
                            .findFirst()
                    : Optional.of(inputs.get(i));
            if (parameter.isEmpty()) {
                return Optional.empty();
            }
            shown.add(List.of(new Text(named ? parameter.get().name() : "")));
            shown.add(Parts.cast(
                    Parts.from(argument, named ? 2 : 0), parameter.get().type()));
        }
        // As a subquery, it gives a result column the function's name.
        List<Part> value =
                Parts.cast(Parts.fill("pg_catalog.concat(%)", Parts.joined(shown)), requireNonNull(routine.returns()));
        return Optional.of(List.of(Group.round(Parts.fill(
                "SELECT % AS %", value, List.of(Word.name(call.routine().name()))))));
    }

    static boolean takes(Routine routine, int count) {
        List<Parameter> inputs = inputs(routine);
        return isVariadic(routine)
                || (count <= inputs.size()
                        && count
                                >= inputs.stream()
                                        .filter(input -> input.defaultValue() == null)
                                        .count());
    }

    private static boolean isPlain(Routine routine) {
        TypeRef returns = routine.returns();
        return returns != null
                && !routine.returnsSet()
                && !routine.traits().window()
                && !isVariadic(routine)
                && !isPseudoType(returns)
                && inputs(routine).stream().map(Parameter::type).noneMatch(CallStandIns::isPseudoType);
    }

    static boolean isPseudoType(TypeRef type) {
        return type.name().schema().isEmpty()
                && (type.name().name().startsWith("any") || type.name().name().equals("record"));
    }

    private static boolean isVariadic(Routine routine) {
        return routine.parameters().stream().anyMatch(parameter -> parameter.mode() == Parameter.Mode.VARIADIC);
    }

    private static List<Parameter> inputs(Routine routine) {
        return routine.parameters().stream().filter(Parameter::isInput).toList();
    }
}
