package dev.pista.engine.planner;

import dev.pista.engine.model.Name;
import java.util.Optional;

/** Reads where a sequence stands, which the catalog does not say. */
public interface Counters {
    Counters UNKNOWN = sequence -> Optional.empty();

    record Counter(long value, boolean used) {}

    /** Empty if it cannot be read. The name is the one in the database. */
    Optional<Counter> of(Name sequence);
}
