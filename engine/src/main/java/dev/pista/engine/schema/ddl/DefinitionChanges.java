package dev.pista.engine.schema.ddl;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Firing;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Changes a {@link Definition} in place, where every supported version of PostgreSQL has a way to. */
final class DefinitionChanges {
    /** What decides an aggregate's signature and the type of its result. */
    private static final Set<String> AGGREGATE_SHAPE =
            Set.of("arguments", "hypothetical", "stype", "finalfunc", "finalfunc_extra");

    private DefinitionChanges() {}

    static List<String> between(Definition before, Definition after) {
        Set<String> changed = changed(before, after, "");
        if (changed.isEmpty()) {
            return List.of();
        }
        return switch (after.id().kind()) {
            case ROUTINE ->
                Collections.disjoint(changed, AGGREGATE_SHAPE)
                        ? List.of("CREATE OR REPLACE " + Designations.of(after) + " " + DefinitionDdl.settings(after)
                                + ";")
                        : List.of();
            case OPERATOR ->
                Set.of("restrict", "join").containsAll(changed) ? List.of(estimators(after, changed)) : List.of();
            case OPERATOR_FAMILY -> members(before, after);
            case TEXT_SEARCH_DICTIONARY ->
                changed.contains("template") ? List.of() : List.of(dictionaryOptions(before, after));
            case TEXT_SEARCH_CONFIGURATION ->
                changed.contains("parser") || changed.contains("copy") ? List.of() : mappings(before, after);
            case EVENT_TRIGGER -> changed.equals(Set.of("firing")) ? firing(before, after) : List.of();
            case FOREIGN_DATA_WRAPPER ->
                List.of(alter(
                        after,
                        support(after, changed, "handler")
                                + support(after, changed, "validator")
                                + options(before, after)));
            case SERVER ->
                changed.contains("wrapper") || changed.contains("type")
                        ? List.of()
                        : List.of(alter(
                                after,
                                (changed.contains("version") ? " VERSION " + valueOr(after, "version", "NULL") : "")
                                        + options(before, after)));
            default -> List.of();
        };
    }

    static List<String> members(Definition before, Definition after) {
        Set<String> changed = changed(before, after, "");
        String dropped = DefinitionDdl.memberNames(before).stream()
                .filter(changed::contains)
                .map(name -> name.replaceFirst("^operator", "OPERATOR").replaceFirst("^function", "FUNCTION"))
                .collect(joining(",\n    "));
        String added = DefinitionDdl.memberNames(after).stream()
                .filter(changed::contains)
                .map(name -> DefinitionDdl.member(name, valueOr(after, name, "")))
                .collect(joining(",\n    "));
        List<String> statements = new ArrayList<>();
        if (!dropped.isEmpty()) {
            statements.add(alter(after, " DROP\n    " + dropped));
        }
        if (!added.isEmpty()) {
            statements.add(alter(after, " ADD\n    " + added));
        }
        return statements;
    }

    /** One statement for all the types of token that change in the same way. */
    static List<String> mappings(Definition before, Definition after) {
        record Change(String verb, String ending) {}
        Map<Change, List<String>> tokenTypes = new LinkedHashMap<>();
        for (String attribute : changed(before, after, Attributes.MAPPING)) {
            String dictionaries = after.attributes().get(attribute);
            Change change = dictionaries == null
                    ? new Change(" DROP", "")
                    : new Change(
                            before.attributes().get(attribute) == null ? " ADD" : " ALTER", " WITH " + dictionaries);
            tokenTypes
                    .computeIfAbsent(change, key -> new ArrayList<>())
                    .add(attribute.substring(Attributes.MAPPING.length()));
        }
        List<String> statements = new ArrayList<>();
        tokenTypes.forEach((change, types) -> statements.add(
                alter(after, change.verb() + " MAPPING FOR " + Quoting.quoteAll(types) + change.ending())));
        return statements;
    }

    static List<String> firing(Definition before, Definition after) {
        return changed(before, after, "firing").isEmpty()
                ? List.of()
                : List.of(alter(after, " " + valueOr(after, "firing", Firing.ENABLED.sql())));
    }

    /** The {@code OPTIONS} clause of a server or wrapper behind a space, or nothing. */
    static String options(Definition before, Definition after) {
        StringJoiner options = new StringJoiner(", ", " OPTIONS (", ")").setEmptyValue("");
        for (String attribute : changed(before, after, Attributes.OPTION)) {
            String name = DefinitionDdl.settingName(attribute);
            String value = after.attributes().get(attribute);
            options.add(
                    value == null
                            ? "DROP " + name
                            : (before.attributes().get(attribute) == null ? "" : "SET ") + name + " " + value);
        }
        return options.toString();
    }

    private static String estimators(Definition operator, Set<String> changed) {
        return alter(
                operator,
                changed.stream()
                        .map(attribute ->
                                DefinitionDdl.settingName(attribute) + " = " + valueOr(operator, attribute, "NONE"))
                        .collect(joining(", ", " SET (", ")")));
    }

    /** An option without a value is removed. The others are all restated, which puts them in their order. */
    private static String dictionaryOptions(Definition before, Definition after) {
        String wanted = after.attributes().get("options");
        Set<String> kept = Attributes.readDictionaryOptions(wanted).keySet();
        Stream<String> removed = Attributes.readDictionaryOptions(
                        before.attributes().get("options"))
                .keySet()
                .stream()
                .filter(name -> !kept.contains(name))
                .map(Quoting::quote);
        return alter(after, Stream.concat(removed, Stream.ofNullable(wanted)).collect(joining(", ", " (", ")")));
    }

    private static String support(Definition wrapper, Set<String> changed, String attribute) {
        if (!changed.contains(attribute)) {
            return "";
        }
        String function = wrapper.attributes().get(attribute);
        String keyword = DefinitionDdl.settingName(attribute);
        return function == null ? " NO " + keyword : " " + keyword + " " + function;
    }

    /** The names of the attributes that differ and start with a prefix, in order. */
    private static Set<String> changed(Definition before, Definition after, String prefix) {
        Set<String> names = new TreeSet<>(before.attributes().values().keySet());
        names.addAll(after.attributes().values().keySet());
        names.removeIf(name -> !name.startsWith(prefix)
                || Objects.equals(
                        before.attributes().get(name), after.attributes().get(name)));
        return names;
    }

    private static String valueOr(Definition definition, String attribute, String absent) {
        return Objects.requireNonNullElse(definition.attributes().get(attribute), absent);
    }

    private static String alter(Definition definition, String change) {
        return "ALTER " + Designations.of(definition) + change + ";";
    }
}
