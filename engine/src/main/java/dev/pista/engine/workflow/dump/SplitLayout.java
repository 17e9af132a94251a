package dev.pista.engine.workflow.dump;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How a project that has a file for each object names its files.
 *
 * @param folder where they start; empty, or with a slash at its end
 */
public record SplitLayout(String folder, Naming naming) {
    /** Those of {@link Dump#files} and {@link Dump#tidyFiles}. Of two that fit equally well, the earlier one says more. */
    public enum Naming {
        SCHEMA_AND_KIND_FOLDERS,
        KIND_FOLDERS,
        QUALIFIED,
        BARE;

        String path(SchemaObject object) {
            String schema = object.id().schema();
            String kind = Section.of(object).folder();
            return switch (this) {
                case SCHEMA_AND_KIND_FOLDERS ->
                    new FileNames()
                            .next(Dump.isGlobal(object) ? List.of(kind) : List.of(schema, kind), Dump.ownName(object));
                case KIND_FOLDERS -> new FileNames().next(List.of(kind), Dump.ownName(object));
                case QUALIFIED -> new FileNames().next(List.of(), Dump.fileName(object, schema));
                case BARE -> new FileNames().next(List.of(), Dump.fileName(object, ""));
            };
        }
    }

    /** The layout that most of the files with declarations follow, if there is one. */
    public static Optional<SplitLayout> of(Declarations declared) {
        Set<String> files = new HashSet<>();
        Map<SplitLayout, Set<String>> following = new HashMap<>();
        List<SchemaObject> subjects = new ArrayList<>();
        for (SchemaObject object : declared.schema().objects()) {
            Position position = declared.position(object.id());
            if (position == null || !hasOwnFile(object)) {
                continue;
            }
            subjects.add(object);
            files.add(position.file());
            for (Naming naming : Naming.values()) {
                String path = naming.path(object);
                if (("/" + position.file()).endsWith("/" + path)) {
                    String folder = position.file().substring(0, position.file().length() - path.length());
                    following
                            .computeIfAbsent(new SplitLayout(folder, naming), layout -> new HashSet<>())
                            .add(position.file());
                }
            }
        }
        // One file with many objects is no such project, even if it has the name of one of them.
        return following.entrySet().stream()
                .filter(layout -> layout.getValue().size() * 2 > files.size() && files.size() * 2 >= subjects.size())
                .min(Comparator.<Map.Entry<SplitLayout, Set<String>>>comparingInt(
                                layout -> -layout.getValue().size())
                        .thenComparing(layout -> layout.getKey().naming())
                        .thenComparing(layout -> layout.getKey().folder()))
                .map(Map.Entry::getKey);
    }

    /** One of the files, if it has the object's name in any case, since overloads share theirs; or else a new name. */
    public String fileFor(SchemaObject object, Collection<String> files) {
        String path = folder + naming.path(object);
        return files.stream().filter(path::equalsIgnoreCase).findFirst().orElse(path);
    }

    private static boolean hasOwnFile(SchemaObject object) {
        return !(object instanceof TableMember)
                && !object.id().isMember()
                && !(object instanceof Sequence sequence && sequence.owner() != null);
    }
}
