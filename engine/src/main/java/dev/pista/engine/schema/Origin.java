package dev.pista.engine.schema;

import dev.pista.engine.text.Position;
import java.util.List;

/**
 * Where and how files declare an object.
 *
 * @param searchPath the path that its text was written for; empty if the text needs none
 * @param generatedName whether its name is the one that PostgreSQL would choose, as for an unnamed constraint or the
 *     sequence of a serial or identity column
 */
public record Origin(Position position, List<String> searchPath, boolean generatedName, List<Directive> hints) {
    public Origin {
        searchPath = List.copyOf(searchPath);
        hints = List.copyOf(hints);
    }
}
