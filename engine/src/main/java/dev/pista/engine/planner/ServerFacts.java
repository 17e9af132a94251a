package dev.pista.engine.planner;

import dev.pista.engine.catalog.TypeFacts;
import dev.pista.engine.model.Grant;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectClass;
import dev.pista.engine.model.ObjectId;
import java.util.List;
import java.util.Optional;

/** What a plan needs to know that neither the files nor a snapshot say. Each is asked only when a plan turns on it. */
public interface ServerFacts {
    ServerFacts NONE = new ServerFacts() {
        private final TypeFacts types = TypeFacts.builtIn();

        @Override
        public TypeFacts types() {
            return types;
        }

        @Override
        public Optional<Counter> counter(Name sequence) {
            return Optional.empty();
        }

        @Override
        public boolean holdsRows(Name table) {
            return true;
        }

        @Override
        public Role role(String name) {
            return Role.OURS;
        }

        @Override
        public boolean mayRead(String role, Name relation) {
            return true;
        }

        @Override
        public List<String> requiredExtensions(String extension) {
            return List.of();
        }

        @Override
        public List<Member> members(List<String> extensions, ObjectClass objects) {
            return List.of();
        }

        @Override
        public boolean lacksToast(Name relation) {
            return false;
        }

        @Override
        public boolean isOlder(ObjectId one, ObjectId other) {
            return false;
        }
    };

    record Counter(long value, boolean used) {}

    /** An object that belongs to an extension, with what any role holds on it. */
    record Member(Name name, String owner, List<Grant> grants) {}

    enum Role {
        MISSING,
        OTHER,
        /** The connected role has its privileges, and so may alter what it owns. */
        OURS
    }

    Role role(String name);

    /** Whether a role may select from the whole of a relation. The name is the one in the database. */
    boolean mayRead(String role, Name relation);

    TypeFacts types();

    /** Where a sequence stands; empty if that cannot be read. The name is the one in the database. */
    Optional<Counter> counter(Name sequence);

    /** Whether a table is known, or must be feared, to have rows. The name is the one in the database. */
    boolean holdsRows(Name table);

    List<String> requiredExtensions(String extension);

    List<Member> members(List<String> extensions, ObjectClass objects);

    /** Whether a table or materialized view is known to have no TOAST table. */
    boolean lacksToast(Name relation);

    /** Whether an object is known to have been made before another of its kind. */
    boolean isOlder(ObjectId one, ObjectId other);
}
