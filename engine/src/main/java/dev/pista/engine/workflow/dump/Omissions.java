package dev.pista.engine.workflow.dump;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.catalog.BuiltIns;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.ScopeFilter;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.text.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Says what a dump leaves out for want of a flag. */
final class Omissions {
    private Omissions() {}

    /** One warning for each flag that would add something. */
    static List<Diagnostic> warnings(Snapshot snapshot, Scope scope) {
        Schema schema = snapshot.schema();
        ScopeFilter filter = new ScopeFilter(scope, schema);
        Map<String, Map<String, Integer>> byFlag = new TreeMap<>();
        for (SchemaObject object : schema.objects()) {
            boolean plainMember = object instanceof Constraint || object instanceof Index;
            if (plainMember || BuiltIns.isBuiltIn(object.id()) || !filter.inScope(object)) {
                continue;
            }
            if (!filter.managesUndeclared(object)) {
                count(byFlag, flag(object), noun(object), 1);
                continue;
            }
            if (!scope.manages(Scope.Managed.STORAGE_PARAMETERS)) {
                count(
                        byFlag,
                        "--manage-storage-param",
                        "storage parameter",
                        Contents.storageParameters(object).values().size());
            }
            if (!scope.manages(Scope.Managed.GRANTS)) {
                count(byFlag, "--manage-grants", "grant", grants(object, schema));
            }
        }
        List<Diagnostic> warnings = new ArrayList<>();
        byFlag.forEach((flag, counts) -> {
            String what = counts.entrySet().stream()
                    .map(count -> Words.count(count.getValue(), count.getKey()))
                    .collect(joining(", "));
            warnings.add(Diagnostic.warning("the dump leaves out " + what + " (see " + flag + ")", null));
        });
        return warnings;
    }

    private static int grants(SchemaObject object, Schema schema) {
        if (schema.grants().isEmpty()) {
            return 0;
        }
        Stream<ObjectId> columns =
                object instanceof Table table ? table.columns().stream().map(Column::id) : Stream.empty();
        return Stream.concat(Stream.of(object.id()), columns)
                .mapToInt(id -> schema.grants().getOrDefault(id, List.of()).size())
                .sum();
    }

    private static void count(Map<String, Map<String, Integer>> byFlag, String flag, String noun, int number) {
        if (number > 0) {
            byFlag.computeIfAbsent(flag, key -> new TreeMap<>()).merge(noun, number, Integer::sum);
        }
    }

    private static String flag(SchemaObject object) {
        if (object instanceof Routine) {
            return "--manage-routine";
        }
        return object instanceof DefaultPrivileges ? "--manage-grants" : "--manage-all";
    }

    /** One whose plural is regular. */
    private static String noun(SchemaObject object) {
        return switch (object.id().kind()) {
            case ROUTINE -> object instanceof Routine ? "routine" : "aggregate";
            case TYPE -> "range type";
            case STATISTICS -> "statistics object";
            case DEFAULT_PRIVILEGES -> "default privilege";
            case OPERATOR_CLASS, OPERATOR_FAMILY -> "operator grouping";
            case TEXT_SEARCH_PARSER, TEXT_SEARCH_TEMPLATE, TEXT_SEARCH_DICTIONARY, TEXT_SEARCH_CONFIGURATION ->
                "text search object";
            default -> Designations.keyword(object).toLowerCase(Locale.ROOT);
        };
    }
}
