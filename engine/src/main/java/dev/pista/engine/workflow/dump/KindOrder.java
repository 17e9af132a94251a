package dev.pista.engine.workflow.dump;

import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The usual order of a dump: by kind, then by schema and name. */
final class KindOrder {
    private KindOrder() {}

    static List<DumpBlock> entries(Contents contents, boolean explain) {
        Printer printer = new Printer(contents, Set.of(), explain);
        Map<Section, Map<ObjectId, DumpBlock>> sections = new EnumMap<>(Section.class);
        for (SchemaObject object : contents.standalone()) {
            if (Printer.standsAlone(object, contents.schema())) {
                sections.computeIfAbsent(Section.of(object), section -> new TreeMap<>())
                        .put(object.id(), printer.entry(object));
                if (object instanceof Sequence sequence && sequence.owner() != null) {
                    sections.computeIfAbsent(Section.ADDITIONS, section -> new TreeMap<>())
                            .put(object.id(), Printer.ownedBy(sequence));
                }
            }
        }
        return sections.values().stream()
                .flatMap(section -> section.values().stream())
                .filter(entry -> !entry.lines().isEmpty())
                .toList();
    }
}
