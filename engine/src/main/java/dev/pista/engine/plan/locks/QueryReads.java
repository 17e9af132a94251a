package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.Reference;
import dev.pista.engine.text.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the relations that a query reads, through the views and functions that it uses. */
final class QueryReads {
    /** A relation, and whether {@code ONLY} keeps its partitions and children out. */
    record Read(SimulatedRelation relation, boolean only) {}

    private final List<String> searchPath;
    private final Function<Name, @Nullable SimulatedRelation> lookUp;
    private final KnownRoutines routines;
    private final Set<Read> reads = new LinkedHashSet<>();
    private final Set<ObjectId> visited = new HashSet<>();

    private QueryReads(
            List<String> searchPath, Function<Name, @Nullable SimulatedRelation> lookUp, KnownRoutines routines) {
        this.searchPath = searchPath;
        this.lookUp = lookUp;
        this.routines = routines;
    }

    /** The relations that the query and its functions name, views among them. */
    static List<Read> direct(
            Expression query,
            List<String> searchPath,
            Function<Name, @Nullable SimulatedRelation> lookUp,
            KnownRoutines routines) {
        QueryReads finder = new QueryReads(searchPath, lookUp, routines);
        finder.scan(query.syntax());
        return List.copyOf(finder.reads);
    }

    /** The same with each plain view replaced by what it reads. */
    static List<Read> throughViews(List<Read> direct) {
        List<Read> all = new ArrayList<>(direct);
        Set<Read> seen = new HashSet<>(direct);
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).relation().form == SimulatedRelation.Form.VIEW) {
                all.get(i).relation().reads.get().stream().filter(seen::add).forEach(all::add);
            }
        }
        all.removeIf(read -> read.relation().form == SimulatedRelation.Form.VIEW);
        return all;
    }

    private void scan(Syntax syntax) {
        for (Reference reference : syntax.references()) {
            if (reference.node() instanceof Node.Relation read
                    && !read.tokens().get(read.tokens().size() - 1).is("rowtype")) {
                Phrases.places(read.name(), searchPath).stream()
                        .map(lookUp)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .ifPresent(relation -> reads.add(new Read(relation, read.only())));
            } else if (reference.node() instanceof Node.Call call) {
                Phrases.places(call.name(), searchPath).stream()
                        .flatMap(place ->
                                routines.candidates(place, call.arguments().size()).stream())
                        .filter(routine -> visited.add(routine.id()))
                        .forEach(routine -> routine.syntax().ifPresent(this::scan));
            }
        }
    }
}
