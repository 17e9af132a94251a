package dev.pista.app.ui.plan;

import dev.pista.engine.schema.Name;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a plan are shown. It hides rows, and never changes what runs.
 *
 * @param chips a row must count for one of them, if there are any
 * @param search words, all of which a row must hold
 * @param table the only table whose steps are shown, if there is one
 */
public record Filter(
        Set<Chip> chips, String search, @Nullable Subject table) {
    public static final Filter NONE = new Filter(Set.of(), "", null);

    /** A table or, without a name, all that belongs to none. */
    public record Subject(@Nullable Name name) {
        public static final Subject OTHERS = new Subject(null);

        public String label() {
            return name == null ? "Types, routines and other objects" : name.sql();
        }
    }

    public Filter {
        chips = Set.copyOf(chips);
    }

    public Filter toggling(Chip chip) {
        Set<Chip> others = new HashSet<>(chips);
        if (!others.remove(chip)) {
            others.add(chip);
        }
        return withChips(others);
    }

    public Filter withChips(Set<Chip> others) {
        return new Filter(others, search, table);
    }

    public Filter withSearch(String other) {
        return new Filter(chips, other, table);
    }

    public Filter withTable(@Nullable Subject other) {
        return new Filter(chips, search, other);
    }
}
