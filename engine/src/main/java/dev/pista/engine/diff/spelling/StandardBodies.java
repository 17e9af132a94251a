package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Routine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Turns the SQL-standard body of a routine into one query. */
final class StandardBodies {
    private StandardBodies() {}

    /** Each statement is a subquery, which sees the parameters as the columns of a relation named after the routine. */
    static List<Part> asQuery(
            List<Part> body,
            Routine routine,
            VisibleObjects vocabulary,
            PartWriter writer,
            UnaryOperator<List<Part>> prepare) {
        List<Parameter> inputs =
                routine.parameters().stream().filter(Parameter::isInput).toList();
        String label = quote(routine.name().name());
        Map<Part, Part> references = new HashMap<>();
        List<String> definitions = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            String name = quote(
                    inputs.get(i).name().isEmpty()
                            ? "$" + (i + 1)
                            : inputs.get(i).name());
            references.put(new Verbatim("$" + (i + 1)), new Verbatim(label + "." + name));
            definitions.add(name + " " + writer.type(inputs.get(i).type()));
        }
        List<List<Part>> statements = new ArrayList<>();
        for (List<Part> statement : Parts.split(
                Parts.at(body, 0).is("begin") ? Parts.from(body.subList(0, body.size() - 1), 2) : body, ";")) {
            if (!statement.isEmpty()) {
                List<Part> query =
                        statement.get(0).is("return") ? Parts.fill("SELECT %", Parts.from(statement, 1)) : statement;
                query = Parts.replace(
                        prepare.apply(Writes.asQueries(
                                withFieldsOfParameters(withQualifiedParameters(query, routine), inputs), vocabulary)),
                        (level, i) -> List.of(
                                level.get(i) instanceof Verbatim
                                        ? references.getOrDefault(level.get(i), level.get(i))
                                        : level.get(i)));
                statements.add(Parts.rows(query));
            }
        }
        return Parts.fill(
                "SELECT % FROM %",
                Parts.joined(statements), List.of(new Verbatim(StandIns.source(-1, definitions) + " AS " + label)));
    }

    /** In {@code routine.person.name}, the server would take the parameter for a table. */
    private static List<Part> withQualifiedParameters(List<Part> query, Routine routine) {
        Set<String> parameters =
                routine.parameters().stream().map(Parameter::name).collect(toSet());
        return Parts.rewrite(query, level -> {
            List<Part> parts = new ArrayList<>(level);
            for (int i = 0; i + 4 < parts.size(); i++) {
                if (parts.get(i) instanceof Word label
                        && label.value().equals(routine.name().name())
                        && parts.get(i + 1).is(".")
                        && parts.get(i + 2) instanceof Word parameter
                        && parameters.contains(parameter.value())
                        && parts.get(i + 3).is(".")) {
                    List<Part> name = parts.subList(i, i + 3);
                    Part enclosed = Group.round(List.copyOf(name));
                    name.clear();
                    name.add(enclosed);
                }
            }
            return parts;
        });
    }

    /** A parameter is a column in the probe, so {@code person.name} must become {@code (person).name}. */
    private static List<Part> withFieldsOfParameters(List<Part> query, List<Parameter> inputs) {
        Set<String> rows = new HashSet<>();
        inputs.stream().filter(input -> !TypeNames.isBuiltIn(input.type())).forEach(input -> rows.add(input.name()));
        Parts.all(query, Relation.class).forEach(relation -> rows.remove(relation.label()));
        return Parts.replace(query, (level, i) -> {
            boolean parameter = level.get(i) instanceof Word word
                    ? rows.contains(word.value())
                    : level.get(i) instanceof Verbatim numbered
                            && numbered.sql().startsWith("$");
            boolean hasField = parameter
                    && Parts.at(level, i + 1).is(".")
                    && !Parts.at(level, i - 1).is(".");
            return List.of(hasField ? Group.round(List.of(level.get(i))) : level.get(i));
        });
    }
}
