package dev.pista.engine.schema;

import dev.pista.engine.text.syntax.ResultNames;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What an expression contributes to the generated name of an index. */
public final class KeyNames {
    private KeyNames() {}

    /** The names, with a number after each repeat. */
    public static List<String> distinct(List<String> names) {
        if (names.size() < 2) {
            return List.copyOf(names);
        }
        Set<String> distinct = new LinkedHashSet<>();
        for (String name : names) {
            String numbered = name;
            for (int number = 1; !distinct.add(numbered); number++) {
                numbered = name + number;
            }
        }
        return List.copyOf(distinct);
    }

    public static String of(Expression key) {
        return key.asColumn().or(() -> ResultNames.of(key.syntax().root())).orElse("expr");
    }
}
