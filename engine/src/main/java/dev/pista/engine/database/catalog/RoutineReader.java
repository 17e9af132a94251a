package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.ddl.RoutineDdl;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads functions, procedures and aggregates. */
final class RoutineReader {
    /** An extension may bring a thousand routines, so they are left out before anything is printed. */
    private static final String FROM = """
            FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace JOIN pg_language l ON l.oid = p.prolang %s
            WHERE p.pronamespace = :schemas AND %s AND NOT EXISTS (
                SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
            ORDER BY n.nspname, p.proname, oidvectortypes(p.proargtypes) COLLATE "C"
            """;

    private static final String SIGNATURE = """
            SELECT p.oid, p.pronamespace AS schema, p.proname AS name, %s AS types, p.proargmodes::text[] AS modes,
                   p.proargnames, %s AS defaults, p.proparallel,
            """.formatted(
            Query.types("coalesce(p.proallargtypes, p.proargtypes::oid[])"), Query.expression("p.proargdefaults", "0"));

    private static final String ROUTINES = SIGNATURE + """
            p.prokind, format_type(p.prorettype, NULL) AS returns, p.proretset, l.lanname, p.prosrc, p.probin,
            CASE WHEN p.prosqlbody IS NOT NULL THEN coalesce(pg_get_function_sqlbody(p.oid), '') END AS standard_body,
            p.provolatile, p.proisstrict, p.prosecdef, p.proleakproof, p.procost, p.prorows, p.prosupport, p.proconfig
            """ + FROM.formatted("", "p.prokind <> 'a'");

    private static final String AGGREGATES =
            SIGNATURE + """
            a.aggkind, a.aggnumdirectargs, a.aggsortop::regoper AS sortop,
            a.aggtransfn AS sfunc, format_type(a.aggtranstype, NULL) AS stype, a.aggtransspace AS sspace, a.agginitval AS initcond,
            a.aggfinalfn AS finalfunc, a.aggfinalextra AS finalfunc_extra, a.aggfinalmodify AS finalfunc_modify,
            a.aggcombinefn AS combinefunc, a.aggserialfn AS serialfunc, a.aggdeserialfn AS deserialfunc,
            a.aggmtransfn AS msfunc, a.aggminvtransfn AS minvfunc, format_type(nullif(a.aggmtranstype, 0), NULL) AS mstype,
            a.aggmtransspace AS msspace, a.aggminitval AS minitcond,
            a.aggmfinalfn AS mfinalfunc, a.aggmfinalextra AS mfinalfunc_extra, a.aggmfinalmodify AS mfinalfunc_modify
            """ + FROM.formatted("JOIN pg_aggregate a ON a.aggfnoid = p.oid", "p.prokind = 'a'");

    /** The settings whose value is a list of names, each quoted if need be. */
    private static final Set<String> LISTS =
            Set.of("search_path", "temp_tablespaces", "local_preload_libraries", "session_preload_libraries");

    private static final Pattern LIST_ITEM = Pattern.compile("\"(?:[^\"]|\"\")*\"|[^,\\s]+");

    private final CatalogContents reading;

    RoutineReader(CatalogContents reading) {
        this.reading = reading;
    }

    List<Query> queries() {
        return List.of(reading.query(ROUTINES, this::routine), reading.query(AGGREGATES, this::aggregate));
    }

    private void routine(Row row) throws SQLException {
        Routine routine = new Routine(
                reading.name(row),
                parameters(row),
                row.code("prokind") == 'p' ? null : reading.type(row.text("returns")),
                row.flag("proretset"),
                row.text("lanname"),
                body(row),
                traits(row),
                row.texts("proconfig").stream().map(RoutineReader::setting).toList());
        reading.add(SystemCatalog.PG_PROC.row(row.number("oid")), routine);
    }

    /** The defaults belong to the last inputs. */
    private List<Parameter> parameters(Row row) throws SQLException {
        List<TypeRef> types = reading.types(row.texts("types"));
        List<String> modes = row.texts("modes");
        List<String> names = row.texts("proargnames");
        Deque<Expression> defaults = new ArrayDeque<>(Printed.expressions(row.optionalExpression("defaults")));
        Deque<Parameter> parameters = new ArrayDeque<>();
        for (int i = types.size() - 1; i >= 0; i--) {
            Parameter.Mode mode = modes.isEmpty() ? Parameter.Mode.IN : mode(modes.get(i));
            boolean input = mode != Parameter.Mode.OUT && mode != Parameter.Mode.TABLE;
            parameters.addFirst(new Parameter(
                    mode, names.isEmpty() ? "" : names.get(i), types.get(i), input ? defaults.pollLast() : null));
        }
        return List.copyOf(parameters);
    }

    private static Parameter.Mode mode(String code) {
        return switch (code) {
            case "o" -> Parameter.Mode.OUT;
            case "b" -> Parameter.Mode.INOUT;
            case "v" -> Parameter.Mode.VARIADIC;
            case "t" -> Parameter.Mode.TABLE;
            default -> Parameter.Mode.IN;
        };
    }

    private static Routine.Body body(Row row) throws SQLException {
        Expression standard = row.optionalExpression("standard_body");
        return standard != null
                ? new Routine.Standard(standard)
                : new Routine.Source(row.text("prosrc"), row.optionalText("probin"));
    }

    private static Routine.Traits traits(Row row) throws SQLException {
        Routine.Volatility volatility = switch (row.code("provolatile")) {
            case 'i' -> Routine.Volatility.IMMUTABLE;
            case 's' -> Routine.Volatility.STABLE;
            default -> Routine.Volatility.VOLATILE;
        };
        return new Routine.Traits(
                volatility,
                row.flag("proisstrict"),
                row.flag("prosecdef"),
                row.flag("proleakproof"),
                parallel(row),
                row.real("procost"),
                row.real("prorows"),
                row.code("prokind") == 'w',
                row.optionalName("prosupport"));
    }

    private static String parallel(Row row) throws SQLException {
        return switch (row.code("proparallel")) {
            case 's' -> "SAFE";
            case 'r' -> "RESTRICTED";
            default -> "UNSAFE";
        };
    }

    private static Routine.Setting setting(String assignment) {
        String[] parts = assignment.split("=", 2);
        String name = parts[0].toLowerCase(Locale.ROOT);
        return new Routine.Setting(
                name,
                LISTS.contains(name)
                        ? LIST_ITEM
                                .matcher(parts[1])
                                .results()
                                .map(item -> Printed.unquote(item.group()))
                                .toList()
                        : List.of(parts[1]));
    }

    private void aggregate(Row row) throws SQLException {
        List<Parameter> parameters = parameters(row);
        boolean orderedSet = row.code("aggkind") != 'n';
        int direct = orderedSet ? row.integer("aggnumdirectargs") : parameters.size();
        // A variadic list of direct arguments stands for the aggregated ones too.
        int firstAggregated = orderedSet ? Math.min(direct, parameters.size() - 1) : direct;
        Attributes attributes = new Attributes()
                .put(
                        "arguments",
                        RoutineDdl.aggregateArguments(
                                parameters.subList(0, direct), parameters.subList(firstAggregated, parameters.size())))
                .operator("sortop", Printed.operator(row.text("sortop")))
                .unless("UNSAFE", "parallel", parallel(row))
                .flag("hypothetical", row.code("aggkind") == 'h');
        for (String function : List.of("combinefunc", "serialfunc", "deserialfunc", "minvfunc")) {
            attributes.name(function, row.optionalName(function));
        }
        addMode(attributes, "", row, orderedSet);
        addMode(attributes, "m", row, orderedSet);
        reading.add(
                SystemCatalog.PG_PROC.row(row.number("oid")),
                attributes.of(ObjectId.routine(reading.name(row), Parameter.inputTypes(parameters))));
    }

    /** The attributes of the plain mode, or behind an {@code m} those of the moving-aggregate mode. */
    private void addMode(Attributes attributes, String mode, Row row, boolean orderedSet) throws SQLException {
        String stateType = row.optionalText(mode + "stype");
        String modify = switch (row.code(mode + "finalfunc_modify")) {
            case 'r' -> "READ_ONLY";
            case 's' -> "SHAREABLE";
            default -> "READ_WRITE";
        };
        attributes
                .name(mode + "sfunc", row.optionalName(mode + "sfunc"))
                .put(
                        mode + "stype",
                        stateType == null ? null : reading.type(stateType).sql())
                .unless("0", mode + "sspace", row.text(mode + "sspace"))
                .text(mode + "initcond", row.optionalText(mode + "initcond"))
                .name(mode + "finalfunc", row.optionalName(mode + "finalfunc"))
                .flag(mode + "finalfunc_extra", row.flag(mode + "finalfunc_extra"))
                .unless(orderedSet ? "READ_WRITE" : "READ_ONLY", mode + "finalfunc_modify", modify);
    }
}
