package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A query may read {@code app.account} and {@code public.account} side by side without aliases, but their stand-ins
 * cannot share a name. So all but the first get a numbered alias, as they do when the server prints the query.
 */
final class Namesakes {
    private Namesakes() {}

    static List<Part> numbered(List<Part> text) {
        Map<String, List<Name>> byName = new HashMap<>();
        Map<Name, String> aliases = new HashMap<>();
        for (Relation relation : Parts.all(text, Relation.class)) {
            List<Name> namesakes = byName.computeIfAbsent(relation.name().name(), name -> new ArrayList<>());
            if (relation.alias() == null && relation.known() && !namesakes.contains(relation.name())) {
                if (!namesakes.isEmpty() && !isUsedWithoutSchema(text, relation.label())) {
                    aliases.put(relation.name(), relation.label() + "_" + namesakes.size());
                }
                namesakes.add(relation.name());
            }
        }
        return aliases.isEmpty() ? text : Parts.rewrite(text, level -> withAliases(level, aliases));
    }

    /** That would be ambiguous side by side, so the two stand in different scopes and need no alias. */
    private static boolean isUsedWithoutSchema(List<Part> text, String name) {
        return Parts.any(
                text,
                (level, i) -> level.get(i) instanceof Word word
                        && word.value().equals(name)
                        && !Parts.at(level, i - 1).is("."));
    }

    private static List<Part> withAliases(List<Part> level, Map<Name, String> aliases) {
        List<Part> parts = new ArrayList<>();
        for (Part part : level) {
            int size = parts.size();
            if (part instanceof Relation relation && relation.alias() == null) {
                Name name = relation.name();
                parts.add(
                        new Relation(name, relation.known(), relation.qualified(), relation.only(), aliases.get(name)));
            } else if (part instanceof Word table
                    && Parts.at(parts, size - 1).is(".")
                    && Parts.at(parts, size - 2) instanceof Word schema
                    && aliases.containsKey(new Name(schema.value(), table.value()))) {
                parts.subList(size - 2, size).clear();
                parts.add(Word.name(requireNonNull(aliases.get(new Name(schema.value(), table.value())))));
            } else {
                parts.add(part);
            }
        }
        return parts;
    }
}
