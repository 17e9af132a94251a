package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.text.Quoting;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Functions and procedures. */
public final class RoutineDdl {
    private RoutineDdl() {}

    public static String create(Routine routine) {
        StringJoiner lines = new StringJoiner("\n    ", "", ";");
        lines.add("CREATE OR REPLACE " + Designations.keyword(routine) + " " + routine.name()
                + parameters(routine, false));
        if (!routine.isProcedure()) {
            String table = parameters(routine, true);
            lines.add("RETURNS "
                    + (table.equals("()")
                            ? (routine.returnsSet() ? "SETOF " : "") + routine.returns()
                            : "TABLE" + table));
        }
        lines.add("LANGUAGE " + quote(routine.language()));
        String traits = traits(routine);
        if (!traits.isEmpty()) {
            lines.add(traits);
        }
        routine.settings().forEach(setting -> lines.add(setting(setting)));
        return lines.add(body(routine.body())).toString();
    }

    /** What stands in the parentheses after an aggregate's name. Only an ordered-set aggregate has the second list. */
    public static String aggregateArguments(List<Parameter> arguments, List<Parameter> orderBy) {
        String direct = arguments.stream().map(RoutineDdl::parameter).collect(joining(", "));
        if (orderBy.isEmpty()) {
            return direct.isEmpty() ? "*" : direct;
        }
        return (direct + " ORDER BY "
                        + orderBy.stream().map(RoutineDdl::parameter).collect(joining(", ")))
                .strip();
    }

    private static String parameters(Routine routine, boolean tableColumns) {
        return routine.parameters().stream()
                .filter(parameter -> (parameter.mode() == Parameter.Mode.TABLE) == tableColumns)
                .map(RoutineDdl::parameter)
                .collect(joining(", ", "(", ")"));
    }

    private static String parameter(Parameter parameter) {
        boolean showsMode = parameter.mode() != Parameter.Mode.IN && parameter.mode() != Parameter.Mode.TABLE;
        return (showsMode ? parameter.mode() + " " : "")
                + (parameter.name().isEmpty() ? "" : Quoting.quoteLikeServer(parameter.name()) + " ")
                + parameter.type()
                + (parameter.defaultValue() == null ? "" : " DEFAULT " + parameter.defaultValue());
    }

    private static String traits(Routine routine) {
        Routine.Traits traits = routine.traits();
        float usualCost = Set.of("c", "internal").contains(routine.language()) ? 1 : 100;
        return Stream.of(
                        traits.window() ? "WINDOW" : "",
                        traits.volatility() == Routine.Volatility.VOLATILE
                                ? ""
                                : traits.volatility().name(),
                        traits.strict() ? "STRICT" : "",
                        traits.securityDefiner() ? "SECURITY DEFINER" : "",
                        traits.leakproof() ? "LEAKPROOF" : "",
                        traits.parallel().equals("UNSAFE") ? "" : "PARALLEL " + traits.parallel(),
                        traits.cost() == usualCost ? "" : "COST " + number(traits.cost()),
                        !routine.returnsSet() || traits.rows() == 1000 ? "" : "ROWS " + number(traits.rows()),
                        traits.support() == null ? "" : "SUPPORT " + traits.support())
                .filter(trait -> !trait.isEmpty())
                .collect(joining(" "));
    }

    private static String number(float value) {
        return new BigDecimal(Float.toString(value)).stripTrailingZeros().toPlainString();
    }

    private static String setting(Routine.Setting setting) {
        String name = Arrays.stream(setting.name().split("\\.", -1))
                .map(Quoting::quote)
                .collect(joining("."));
        return "SET " + name + " TO "
                + (setting.values().isEmpty()
                        ? "''"
                        : setting.values().stream().map(Quoting::literal).collect(joining(", ")));
    }

    private static String body(Routine.Body body) {
        if (!(body instanceof Routine.Source source)) {
            return ((Routine.Standard) body).text().sql();
        }
        if (source.library() != null) {
            return "AS " + literal(source.library()) + ", " + literal(source.text());
        }
        return "AS " + Quoting.dollarQuoted(source.text());
    }
}
