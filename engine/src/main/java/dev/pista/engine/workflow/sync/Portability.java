package dev.pista.engine.workflow.sync;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.catalog.BuiltIns;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Evens out what differs between two sides only because of the servers that they are on. */
public final class Portability {
    private static final int MAINTAIN_SINCE = 17;
    private static final int NOT_NULL_NAMES_SINCE = 18;
    private static final String MAINTAIN = "MAINTAIN";

    private Portability() {}

    /** A database's schema as files would declare it: silent on built-in comments, and explicit on their absence. */
    public static Schema declared(Schema database, ServerInfo server) {
        Map<ObjectId, String> comments = new LinkedHashMap<>(database.comments());
        Map<ObjectId, List<Grant>> grants = new LinkedHashMap<>(database.grants());
        for (SchemaObject object : database.objects()) {
            String builtIn = BuiltIns.comment(object.id(), server);
            if (builtIn != null && !comments.remove(object.id(), builtIn)) {
                comments.putIfAbsent(object.id(), "");
            }
        }
        if (database.has(BuiltIns.PUBLIC_SCHEMA)) {
            grants.putIfAbsent(BuiltIns.PUBLIC_SCHEMA, List.of());
        }
        return new Schema(database.objects(), comments, database.owners(), grants);
    }

    /** The source with what only one of the two major versions has taken from the target. */
    public static Schema acrossVersions(Schema source, int sourceVersion, Schema target, int targetVersion) {
        boolean maintain = (sourceVersion >= MAINTAIN_SINCE) != (targetVersion >= MAINTAIN_SINCE);
        boolean names = sourceVersion < NOT_NULL_NAMES_SINCE && targetVersion >= NOT_NULL_NAMES_SINCE;
        if (!maintain && !names) {
            return source;
        }
        List<SchemaObject> objects = new ArrayList<>();
        for (SchemaObject object : source.objects()) {
            if (names && object instanceof Table table) {
                objects.add(table.withColumns(table.columns().stream()
                        .map(column -> withNotNullName(column, target))
                        .toList()));
            } else if (maintain && object instanceof DefaultPrivileges own) {
                List<Grant> theirs =
                        target.get(own.id()) instanceof DefaultPrivileges other ? other.grants() : List.of();
                objects.add(new DefaultPrivileges(
                        own.role(), own.schema(), own.objects(), withMaintain(own.grants(), theirs)));
            } else {
                objects.add(object);
            }
        }
        Map<ObjectId, List<Grant>> grants = new LinkedHashMap<>(source.grants());
        if (maintain) {
            grants.replaceAll((id, own) -> withMaintain(own, target.grantsOn(id)));
        }
        return new Schema(objects, source.comments(), source.owners(), grants);
    }

    /** The source without the versions of extensions that the target cannot get to, each with a warning. */
    public static Schema withReachableVersions(Schema source, PlanningSession target, Consumer<Diagnostic> warnings) {
        Map<ObjectId, SchemaObject> open = new HashMap<>();
        for (Extension wanted : source.all(Extension.class)) {
            String present =
                    target.snapshot().schema().get(wanted.id()) instanceof Extension other ? other.version() : null;
            if (!Objects.equals(wanted.version(), present) && !target.facts().canReach(wanted, present)) {
                open.put(wanted.id(), new Extension(wanted.name(), wanted.schema(), null, wanted.cascade()));
                warnings.accept(Diagnostic.warning(
                        "the source has version " + wanted.version() + " of " + wanted.id()
                                + ", which the target's server "
                                + (present == null ? "does not offer" : "cannot reach from its " + present)
                                + "; the version is not compared",
                        null));
            }
        }
        return open.isEmpty()
                ? source
                : source.withObjects(source.objects().stream()
                        .map(object -> open.getOrDefault(object.id(), object))
                        .toList());
    }

    private static Column withNotNullName(Column column, Schema target) {
        return column.notNull() && target.get(column.id()) instanceof Column other && other.notNullName() != null
                ? new Column(
                        column.table(),
                        column.name(),
                        column.type(),
                        column.collation(),
                        true,
                        other.notNullName(),
                        column.value(),
                        column.tuning(),
                        column.local())
                : column;
    }

    /** A role that holds anything in the source has {@code MAINTAIN} just if it has it in the target. */
    private static List<Grant> withMaintain(List<Grant> source, List<Grant> target) {
        Set<String> grantees = source.stream().map(Grant::grantee).collect(toSet());
        return Stream.concat(
                        source.stream().filter(grant -> !grant.privilege().equals(MAINTAIN)),
                        target.stream()
                                .filter(grant ->
                                        grant.privilege().equals(MAINTAIN) && grantees.contains(grant.grantee())))
                .sorted()
                .toList();
    }
}
