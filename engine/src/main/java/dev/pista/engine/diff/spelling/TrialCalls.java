package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the calls of routines that the database lacks, or has with another signature. A stand-in has the routine's
 * result type or columns, and keeps the arguments so that they are checked too.
 */
final class TrialCalls {
    private final PlannedSchema planned;
    private final VisibleObjects vocabulary;
    private final List<String> path;
    private final Doubts doubts;

    TrialCalls(PlannedSchema planned, List<String> path, Doubts doubts) {
        this.planned = planned;
        this.path = path;
        this.doubts = doubts;
        vocabulary = planned.vocabulary();
    }

    List<Part> replace(List<Part> text) {
        return Parts.rewrite(text, level -> {
            List<Part> parts = new ArrayList<>();
            int next = 0;
            while (next < level.size()) {
                Part part = level.get(next++);
                Routine routine = part instanceof Call call ? needingStandIn(call) : null;
                if (routine == null) {
                    parts.add(part);
                } else if (((Call) part).inFrom()) {
                    next += addSource((Call) part, routine, Parts.from(level, next), parts);
                } else {
                    parts.add(value((Call) part, routine));
                }
            }
            return parts;
        });
    }

    /** Null where the call stays, because the server knows the routine or only the server could choose one. */
    private @Nullable Routine needingStandIn(Call call) {
        String name = call.routine().name();
        List<Name> places = PlannedSchema.places(call.qualified() ? call.routine() : Name.bare(name), path);
        List<SchemaObject> overloads = within(places, vocabulary.futureRoutines(name));
        if (overloads.size() == within(places, vocabulary.currentRoutines(name)).size()
                && overloads.stream().allMatch(this::isSettled)) {
            return null;
        }
        int count = Parts.split(call.arguments(), ",").size();
        List<SchemaObject> candidates = overloads.stream()
                .filter(overload -> !(overload instanceof Routine routine) || CallStandIns.takes(routine, count))
                .toList();
        if (!candidates.isEmpty()
                && candidates.get(0) instanceof Routine first
                && candidates.stream().allMatch(other -> givesTheSame(first, other))
                && !planned.unread().mayCreate(name)
                && places.stream().noneMatch(place -> planned.isOutside(Kind.ROUTINE, place))) {
            return first;
        }
        doubts.types = true;
        doubts.columns |= call.inFrom() || candidates.stream().anyMatch(this::givesRows);
        return null;
    }

    private boolean isSettled(SchemaObject overload) {
        SchemaObject existing = vocabulary.current().get(overload.id());
        if (existing == null || planned.isChanged(overload.id())) {
            return false;
        }
        return !(overload instanceof Routine routine)
                || Stream.concat(
                                routine.parameters().stream().map(Parameter::type),
                                Stream.ofNullable(routine.returns()))
                        .allMatch(planned::isSettled);
    }

    private static boolean givesTheSame(Routine first, SchemaObject other) {
        TypeRef returns = first.returns();
        return other instanceof Routine routine
                && returns != null
                && returns.equals(routine.returns())
                && outputs(routine).equals(outputs(first))
                && !routine.traits().window()
                && (returns.isBuiltIn("record") || !CallStandIns.isPseudoType(returns));
    }

    private boolean givesRows(SchemaObject overload) {
        return overload instanceof Routine routine
                && routine.returns() != null
                && !columns(routine).isEmpty();
    }

    /** The subquery gives a result column the function's name. */
    private Part value(Call call, Routine routine) {
        TypeRef returns = requireNonNull(routine.returns());
        if (returns.isBuiltIn("record")) {
            doubts.types = true;
            outputs(routine).forEach(output -> doubts.names.add(output.name()));
        }
        return Group.round(Parts.fill(
                "CASE WHEN % THEN NULL ELSE (SELECT %) END",
                arguments(call), column(new Attribute(call.routine().name(), returns, null))));
    }

    /** Adds what stands for a call in {@code FROM}, and returns how many of the parts after the call it has used. */
    private int addSource(Call call, Routine routine, List<Part> after, List<Part> parts) {
        boolean ordinality = Parts.at(after, 0).is("with") && Parts.at(after, 1).is("ordinality");
        int used = ordinality ? 2 : 0;
        int aliasAt = Parts.at(after, used).is("as") ? used + 1 : used;
        String alias = Parts.at(after, aliasAt) instanceof Word word && word.isName() ? word.value() : null;
        String label = requireNonNullElse(alias, call.routine().name());
        TypeRef returns = requireNonNull(routine.returns());
        List<Attribute> columns = new ArrayList<>(columns(routine));
        if (columns.isEmpty() && returns.isBuiltIn("record")) {
            // The query lists the columns itself.
            parts.addAll(Parts.fill("pg_catalog.json_to_record(pg_catalog.to_json(%))", arguments(call)));
            doubts.names.add(label);
            return 0;
        }
        // The alias of a function with one column is also that column's value.
        doubts.types |= columns.size() == 1
                || (columns.isEmpty() && Parts.at(after, aliasAt + 1).isRound());
        doubts.columns |= planned.isChangedView(planned.type(returns.name()));
        if (columns.isEmpty()) {
            columns.add(new Attribute(label, returns, null));
        }
        columns.forEach(column -> doubts.names.add(column.name()));
        if (ordinality) {
            columns.add(new Attribute("ordinality", TypeRef.builtIn("bigint"), null));
        }
        if (!Parts.at(parts, parts.size() - 1).is("lateral")) {
            parts.add(Word.keyword("lateral"));
        }
        parts.addAll(Parts.fill(
                "(SELECT % WHERE %)",
                Parts.joined(columns.stream().map(TrialCalls::column).toList()), arguments(call)));
        if (alias == null) {
            parts.add(Word.name(label));
        }
        return used;
    }

    /** The columns that a call in {@code FROM} has, if they have names of their own. */
    private List<Attribute> columns(Routine routine) {
        TypeRef returns = vocabulary.baseType(requireNonNull(routine.returns()));
        SchemaObject type = returns.array() ? null : planned.type(returns.name());
        if (type instanceof Table || type instanceof View) {
            return vocabulary.futureColumns(returns.name());
        } else if (type instanceof CompositeType composite) {
            return composite.attributes();
        }
        // An extension's type may have fields.
        doubts.columns |= type == null && !TypeNames.isBuiltIn(returns) && !returns.array();
        return outputs(routine);
    }

    private static List<Attribute> outputs(Routine routine) {
        List<Parameter> outputs =
                routine.parameters().stream().filter(Parameter::isOutput).toList();
        return IntStream.range(0, outputs.size())
                .filter(i -> outputs.size() > 1 || !outputs.get(i).name().isEmpty())
                .mapToObj(i -> new Attribute(
                        outputs.get(i).name().isEmpty()
                                ? "column" + (i + 1)
                                : outputs.get(i).name(),
                        outputs.get(i).type(),
                        null))
                .toList();
    }

    static List<Part> column(Attribute column) {
        return List.of(Word.keyword("null"), new Cast(column.type()), Word.keyword("as"), Word.name(column.name()));
    }

    /** A condition that holds each argument. */
    private static List<Part> arguments(Call call) {
        return Parts.fill(
                "ROW(%) IS NULL",
                Parts.joined(Parts.split(call.arguments(), ",").stream()
                        .map(argument ->
                                Parts.from(argument, Parts.at(argument, 0).is("variadic") ? 1 : 0))
                        .map(argument -> Parts.from(
                                argument,
                                Parts.at(argument, 1).is("=>")
                                                || Parts.at(argument, 1).is(":=")
                                        ? 2
                                        : 0))
                        .toList()));
    }

    private static List<SchemaObject> within(List<Name> places, List<SchemaObject> routines) {
        return routines.stream()
                .filter(routine -> places.contains(routine.id().qualifiedName()))
                .toList();
    }
}
