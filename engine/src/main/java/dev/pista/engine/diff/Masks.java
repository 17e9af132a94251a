package dev.pista.engine.diff;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes an aspect out of a comparison, by giving an object what the other side has. */
public final class Masks {
    private static final Set<Aspect> SETTINGS = EnumSet.of(Aspect.TABLESPACE, Aspect.STORAGE);

    private Masks() {}

    /** In what two records that are known to differ do so. */
    static Set<Aspect> differing(SchemaObject before, SchemaObject after, Equivalence equivalence) {
        SchemaObject bare = apply(SETTINGS, after, before);
        if (bare.equals(after)) {
            return Set.of(Aspect.DEFINITION);
        }
        Set<Aspect> aspects = EnumSet.noneOf(Aspect.class);
        for (Aspect setting : SETTINGS) {
            // Files may spell a setting otherwise than the catalog, so the records alone do not tell.
            if (!equivalence.same(before, apply(Set.of(setting), before, after))) {
                aspects.add(setting);
            }
        }
        if (!equivalence.same(before, bare)) {
            aspects.add(Aspect.DEFINITION);
        }
        // A toast. parameter counts only once the table has the source's columns.
        return aspects.isEmpty() ? Set.of(Aspect.STORAGE) : aspects;
    }

    /** The object with the aspects as in the model, or at their defaults if that is null or of another class. */
    public static SchemaObject apply(Set<Aspect> aspects, SchemaObject object, @Nullable SchemaObject model) {
        boolean tablespace = aspects.contains(Aspect.TABLESPACE);
        boolean storage = aspects.contains(Aspect.STORAGE);
        if (!tablespace && !storage) {
            return object;
        }
        if (object instanceof Table table) {
            Storage other = model instanceof Table same ? same.storage() : Storage.DEFAULT;
            return table.withStorage(mixed(table.storage(), other, tablespace, storage));
        } else if (object instanceof View view && view.materialized()) {
            Storage other = model instanceof View same && same.materialized() ? same.storage() : Storage.DEFAULT;
            Storage mixed = mixed(view.storage(), other, tablespace, storage);
            return view.withStorage(mixed);
        } else if (object instanceof Column column && storage) {
            Column.Tuning own = column.tuning();
            Column.Tuning other = model instanceof Column same ? same.tuning() : Column.Tuning.DEFAULT;
            return column.withTuning(new Column.Tuning(
                    other.storage(), other.compression(), own.statistics(), own.options(), own.foreignOptions()));
        }
        Index index = Indexes.of(object);
        if (index == null) {
            return object;
        }
        Index other = model == null ? null : Indexes.of(model);
        IndexShape own = index.shape();
        // Each access method has parameters of its own.
        Options parameters = other != null && other.shape().method().equals(own.method())
                ? other.shape().parameters()
                : Options.NONE;
        String place = other == null ? null : other.shape().tablespace();
        return Indexes.withShape(
                object,
                new IndexShape(
                        own.method(),
                        own.keys(),
                        own.include(),
                        own.nullsNotDistinct(),
                        own.predicate(),
                        storage ? parameters : own.parameters(),
                        tablespace ? place : own.tablespace()));
    }

    private static Storage mixed(Storage own, Storage other, boolean tablespace, boolean parameters) {
        return new Storage(
                own.unlogged(),
                (parameters ? other : own).parameters(),
                (tablespace ? other : own).tablespace(),
                own.accessMethod(),
                own.clusterIndex());
    }
}
