package dev.pista.engine.workflow.suggest;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** How much two objects look like one: zero if too little to mention, and otherwise more the closer they are. */
final class Likeness {
    private static final double SIMILAR_NAMES = 0.5;
    private static final double SIMILAR_CONTENT = 0.6;

    private Likeness() {}

    /** It takes two signs out of name, type and place, or one if nothing else comes or goes in the table. */
    static double ofColumns(Column gone, Column added, boolean samePlace, boolean onlyPair) {
        double names = ofNames(gone.name(), added.name());
        boolean sameType = gone.type().withoutModifier().equals(added.type().withoutModifier());
        int signs = (names >= SIMILAR_NAMES ? 1 : 0) + (sameType ? 1 : 0) + (samePlace ? 1 : 0);
        return signs >= (onlyPair ? 1 : 2) ? signs + names : 0;
    }

    static double ofObjects(SchemaObject gone, SchemaObject added) {
        double names = ofNames(gone.id().name(), added.id().name());
        if (gone instanceof Index old && added instanceof Index other) {
            // Renaming saves nothing if the index must be built again anyway.
            return content(old).equals(content(other)) ? 1 + names : 0;
        }
        double content = overlap(content(gone), content(added));
        return content >= SIMILAR_CONTENT || (names >= SIMILAR_NAMES && content >= SIMILAR_CONTENT / 2)
                ? content + names
                : 0;
    }

    private static Set<String> content(SchemaObject object) {
        if (object instanceof Table table) {
            return table.columns().stream().map(Column::name).collect(toSet());
        }
        if (object instanceof EnumType type) {
            return Set.copyOf(type.values());
        }
        return Tokens.of(Ddl.create(object)).stream()
                .filter(token -> token.type() != Token.Type.SYMBOL
                        && !token.value().equals(object.id().name()))
                .map(Token::value)
                .collect(toSet());
    }

    /** By the pairs of letters that the names share, so that a prefix, a plural or a typo counts for little. */
    private static double ofNames(String one, String other) {
        return overlap(letterPairs(one), letterPairs(other));
    }

    private static Set<String> letterPairs(String name) {
        String letters = name.toLowerCase(Locale.ROOT).replace("_", "");
        return IntStream.range(0, letters.length() - 1)
                .mapToObj(at -> letters.substring(at, at + 2))
                .collect(toSet());
    }

    /** Dice's coefficient. */
    private static double overlap(Set<String> one, Set<String> other) {
        long shared = one.stream().filter(other::contains).count();
        return shared == 0 ? 0 : 2.0 * shared / (one.size() + other.size());
    }
}
