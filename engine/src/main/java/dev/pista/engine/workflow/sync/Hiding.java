package dev.pista.engine.workflow.sync;

import dev.pista.engine.diff.Aspect;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.ScopeFilter;
import dev.pista.engine.text.PistaException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The differences that the user does not want to see or sync.
 *
 * @param names patterns as {@code --exclude} takes them. One hides an object if it matches its name or that of its
 *     table, with or without the schema
 */
public record Hiding(Set<Aspect> aspects, List<String> names) {
    public static final Hiding NOTHING = new Hiding(Set.of(), List.of());

    public Hiding {
        aspects = Collections.unmodifiableSet(new TreeSet<>(aspects));
        names = List.copyOf(names);
        names.forEach(ScopeFilter::pattern);
        if (!aspects.stream().allMatch(Aspect::canBeHidden)) {
            throw new PistaException("only names can hide a difference in a definition");
        }
    }

    public boolean hides(Aspect aspect) {
        return aspects.contains(aspect);
    }

    public Predicate<Delta> byName() {
        List<Pattern> patterns = names.stream().map(ScopeFilter::pattern).toList();
        return delta -> patterns.stream()
                .anyMatch(pattern -> Stream.concat(namesOf(delta.id()), namesOf(delta.holder()))
                        .anyMatch(name -> pattern.matcher(name).find()));
    }

    /** A schema's name ends in a dot too, so that {@code audit.*} hides it along with what it holds. */
    private static Stream<String> namesOf(ObjectId id) {
        String prefix = id.schema() + "." + (id.isMember() ? id.parent() + "." : "");
        return Stream.of(id.name(), id.kind() == Kind.SCHEMA ? id.name() + "." : prefix + id.name());
    }
}
