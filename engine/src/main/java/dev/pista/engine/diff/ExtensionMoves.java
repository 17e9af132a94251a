package dev.pista.engine.diff;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** An extension that moves to another schema takes its members along, so what uses them stays as it is. */
final class ExtensionMoves {
    private final Map<ObjectId, ObjectId> moved = new LinkedHashMap<>();

    /** Routines and operators count by name alone, since all of that name move. */
    ExtensionMoves(Schema database, Schema declared, Function<String, List<ObjectId>> members) {
        for (Extension wanted : declared.all(Extension.class)) {
            if (wanted.schema() != null
                    && database.get(wanted.id()) instanceof Extension old
                    && old.schema() != null
                    && !old.schema().equals(wanted.schema())) {
                for (ObjectId member : members.apply(old.name())) {
                    moved.put(
                            new ObjectId(member.kind(), old.schema(), "", member.name(), List.of()),
                            new ObjectId(member.kind(), wanted.schema(), "", member.name(), List.of()));
                }
            }
        }
    }

    Renames with(Renames others) {
        Map<ObjectId, ObjectId> all = new LinkedHashMap<>(moved);
        all.putAll(others.objects());
        return moved.isEmpty() ? others : new Renames(all, others.enumValues());
    }

    /** A bare name in the files was found where the database has the member now. */
    Declarations follow(Declarations declared) {
        Map<ObjectId, ObjectId> meant = new LinkedHashMap<>(moved);
        meant.keySet().removeIf(declared.schema()::has);
        if (meant.isEmpty()) {
            return declared;
        }
        Renames renames = new Renames(meant, Map.of());
        Map<ObjectId, Origin> origins = new LinkedHashMap<>();
        declared.origins().forEach((id, origin) -> origins.put(renames.apply(id), origin));
        return new Declarations(
                        new Renamer(renames).rename(declared.schema()),
                        origins,
                        declared.executes(),
                        declared.diagnostics())
                .withUnread(declared.unread());
    }
}
