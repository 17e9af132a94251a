package dev.pista.engine.workflow.project;

import dev.pista.engine.text.PistaException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A project's environments, in the order of promotion: each stands behind the one that it comes after. */
public record Environments(List<Environment> all) {
    public static final Environments NONE = new Environments(List.of());

    public Environments {
        all = List.copyOf(all);
    }

    public Optional<Environment> find(String name) {
        return all.stream().filter(known -> known.name().equals(name)).findFirst();
    }

    /** Fails with the names that there are. */
    public Environment named(String name) {
        return find(name)
                .orElseThrow(() -> new PistaException(
                        unknown(name, all.stream().map(Environment::name).toList())));
    }

    static String unknown(String name, Collection<String> known) {
        return "there is no environment \"" + name + "\"; "
                + (known.isEmpty() ? "the project has none" : "the project has " + String.join(", ", known));
    }
}
