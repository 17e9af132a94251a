package dev.pista.engine.diff.spelling;

import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.TypeRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a text of the database the names of columns and enum values that the server will print once the plan's renames
 * are made. {@link Names} has already done so for whole objects.
 */
final class PendingRenames {
    private static final Pattern ARRAY_ELEMENT = Pattern.compile("[^{},\"]+");

    private final VisibleObjects vocabulary;
    private final @Nullable Name subject;
    private final Map<String, Set<Name>> relationsByLabel = new HashMap<>();
    private final Map<String, String> labels = new HashMap<>();
    private final Set<Name> relations = new HashSet<>();
    private boolean ambiguous;

    private PendingRenames(List<Part> parts, @Nullable Name subject, VisibleObjects vocabulary) {
        this.vocabulary = vocabulary;
        this.subject = subject == null ? null : vocabulary.back().relationOrType(subject);
        if (subject != null) {
            Stream.of(null, "new", "old").forEach(alias -> add(subject, alias));
        }
        for (Relation relation : Parts.all(parts, Relation.class)) {
            if (relation.known()) {
                add(relation.name(), relation.alias());
                add(relation.name(), "excluded");
            }
        }
    }

    /**
     * Renames what the text names.
     *
     * @param subject the declared name of the relation whose columns the text may use without a {@code FROM}
     * @return empty if a word might be either of two columns that are not renamed alike
     */
    static Optional<List<Part>> apply(List<Part> parts, @Nullable Name subject, VisibleObjects vocabulary) {
        if (vocabulary.renames().isEmpty()) {
            return Optional.of(parts);
        }
        PendingRenames renames = new PendingRenames(parts, subject, vocabulary);
        List<Part> renamed = renames.rename(parts, subject != null);
        return renames.ambiguous ? Optional.empty() : Optional.of(renamed);
    }

    /** A constant of an enum, or of an array of it, with its values renamed. */
    static String enumConstant(String text, TypeRef type, Map<String, String> values) {
        if (!type.array()) {
            return values.getOrDefault(text, text);
        }
        return ARRAY_ELEMENT
                .matcher(text)
                .replaceAll(element -> Matcher.quoteReplacement(values.getOrDefault(element.group(), element.group())));
    }

    /** Casts a declared text's renamed enum values as the database's text does, so that a probe can undo the renames. */
    static List<Part> typeEnumConstants(List<Part> declared, List<Part> current, Renames renames) {
        if (renames.enumValues().isEmpty()) {
            return declared;
        }
        Map<Part, Part> casts = new HashMap<>();
        Set<Part> ofOtherTypes = new HashSet<>();
        Parts.walk(current, (level, i) -> {
            if (level.get(i) instanceof Text text) {
                if (Parts.at(level, i + 1) instanceof Cast cast
                        && renames.enumValues().containsKey(cast.type().name())) {
                    casts.put(text, cast);
                } else {
                    ofOtherTypes.add(text);
                }
            }
        });
        casts.keySet().removeAll(ofOtherTypes);
        return Parts.replace(declared, (level, i) -> {
            Part cast = level.get(i) instanceof Text && !(Parts.at(level, i + 1) instanceof Cast)
                    ? casts.get(level.get(i))
                    : null;
            return cast == null ? List.of(level.get(i)) : List.of(level.get(i), cast);
        });
    }

    private void add(Name declared, @Nullable String alias) {
        Name old = vocabulary.back().relationOrType(declared);
        relations.add(old);
        relationsByLabel
                .computeIfAbsent(alias == null ? old.name() : alias, label -> new HashSet<>())
                .add(old);
        if (alias == null) {
            labels.put(old.name(), declared.name());
        }
    }

    /** Outside subqueries, a bare column is the subject's. */
    private List<Part> rename(List<Part> level, boolean onlySubject) {
        List<Part> renamed = new ArrayList<>();
        boolean outside = onlySubject && Parts.find(level, 0, "select", "update", "insert", "delete") == level.size();
        boolean selectList = false;
        for (int i = 0; i < level.size(); i++) {
            Part part = level.get(i);
            String keyword = Parts.keywordAt(level, i);
            selectList = keyword.equals("select") || (selectList && !keyword.equals("from"));
            if (part instanceof Word word) {
                String name = word(level, i, outside);
                renamed.add(name.equals(word.value()) ? word : Word.name(name));
                if (selectList && !name.equals(word.value()) && isWholeItem(level, i)) {
                    renamed.addAll(List.of(Word.keyword("as"), word));
                }
            } else if (part instanceof Text text && Parts.at(level, i + 1) instanceof Cast cast) {
                Map<String, String> values =
                        vocabulary.renames().enumValues().get(cast.type().name());
                renamed.add(values == null ? text : new Text(enumConstant(text.value(), cast.type(), values)));
            } else {
                renamed.add(Parts.withInside(part, rename(part.inside(), outside)));
            }
        }
        return renamed;
    }

    private String word(List<Part> level, int index, boolean onlySubject) {
        Word word = (Word) level.get(index);
        Part before = Parts.at(level, index - 1);
        Part after = Parts.at(level, index + 1);
        if (after.is(".")) {
            return labels.getOrDefault(word.value(), word.value());
        }
        if (before.is(".") && !after.isRound()) {
            return Parts.at(level, index - 2) instanceof Word label
                    ? column(relationsByLabel.getOrDefault(label.value(), Set.of()), word.value())
                    : field(word.value());
        }
        if (before.is("as") || after.isRound() || after.is("=>") || !word.isName()) {
            return word.value();
        }
        return column(onlySubject && subject != null ? Set.of(subject) : relations, word.value());
    }

    private String column(Set<Name> candidates, String column) {
        Set<String> names = new HashSet<>();
        for (Name relation : candidates) {
            String renamed = vocabulary.renames().column(relation, column);
            if (!renamed.equals(column) || vocabulary.current().has(ObjectId.member(Kind.COLUMN, relation, column))) {
                names.add(renamed);
            }
        }
        ambiguous |= names.size() > 1;
        return names.size() == 1 ? names.iterator().next() : column;
    }

    /** The server still knows a composite type's field by its old name, so no probe could read the new one. */
    private String field(String name) {
        ambiguous |= vocabulary.renames().objects().keySet().stream()
                .anyMatch(id -> id.kind() == Kind.COLUMN && id.name().equals(name));
        return name;
    }

    /** Such a column keeps its old name in the result. */
    private static boolean isWholeItem(List<Part> level, int index) {
        int start = Parts.at(level, index - 1).is(".") ? index - 2 : index;
        Part before = Parts.at(level, start - 1);
        Part after = Parts.at(level, index + 1);
        return (before.is(",") || before.is("select") || before.is("distinct") || before.isRound())
                && (after.is(",") || after.is("from"));
    }
}
