package dev.pista.engine.workflow.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.pista.engine.diff.Aspect;
import dev.pista.engine.diff.Masks;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.edit.Adoption;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Deltas;
import dev.pista.engine.workflow.sync.Overlay;
import dev.pista.engine.workflow.sync.State;
import dev.pista.engine.workflow.sync.Status;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Copies differences into a project's files, as one side has them. This is how a hotfix is adopted. */
public final class FileCopy {
    private final Deltas deltas;
    private final State side;

    /** Holds what the files declare, under the names of the comparison. */
    private final Schema declared;

    private final Set<ObjectId> taken = new LinkedHashSet<>();

    private FileCopy(Deltas deltas, boolean fromSource, Schema declared) {
        this.deltas = deltas;
        this.declared = declared;
        side = fromSource ? deltas.source : deltas.target;
    }

    /**
     * Makes the files declare the ticked objects as the side has them, with what they use and the files lack. An
     * object that the side lacks is removed.
     *
     * @return the new text of each file that changes, by its name
     */
    public static Map<String, String> copy(
            Listing listing, Collection<ObjectId> ticked, boolean fromSource, List<SourceFile> files, Config config) {
        Sides sides = listing.comparison().sides();
        Deltas deltas = listing.comparison().deltas;
        // The files have the names of the side that they are. If they are neither, those of the side that is copied.
        boolean sourceNames =
                sides.source() instanceof Side.Files || (fromSource && !(sides.target() instanceof Side.Files));
        SchemaMap toOwn = sourceNames ? sides.pairs().inverse() : SchemaMap.NONE;
        SchemaMap toFiles = config.schemaMap();
        Schema inFiles = DesiredSchema.parse(new SchemaParser(), files, config)
                .requireValid()
                .parsed()
                .declarations()
                .schema();
        FileCopy copy = new FileCopy(
                deltas, fromSource, toOwn.inverse().apply(toFiles.inverse().apply(inFiles)));
        ticked.forEach(id -> listing.delta(id).ifPresent(delta -> copy.take(delta, fromSource)));
        copy.takeWhatIsUsed();
        List<ObjectId> ids = copy.taken.stream()
                .filter(copy::isWritten)
                .map(toOwn::applyTo)
                .map(toFiles::applyTo)
                .toList();
        List<String> managed = config.scope().schemas();
        copy.taken.stream()
                .map(toOwn::applyTo)
                .filter(id -> !id.schema().isEmpty() && !managed.contains(id.schema()))
                .findFirst()
                .ifPresent(id -> {
                    throw new PistaException("nothing was copied, since " + id
                            + " is outside the schemas of the project (" + String.join(", ", managed) + ")");
                });
        Scope scope = config.scope();
        boolean bringsPrivileges = copy.bringsPrivileges(listing, ticked);
        if (bringsPrivileges && !scope.manages(Scope.Managed.GRANTS)) {
            Set<Scope.Managed> more = EnumSet.of(Scope.Managed.GRANTS);
            more.addAll(scope.managed());
            scope = Scope.of(scope.schemas(), more);
        }
        boolean owners = config.scope().manages(Scope.Managed.GRANTS) || isTicked(Aspect.OWNER, listing, ticked);
        return Adoption.adopt(
                files,
                toFiles.applyTo(scope),
                toFiles.apply(toOwn.apply(copy.wanted(listing, owners))),
                ids,
                name -> isListed(name, config),
                config.isOn(ConfigKey.OMIT_SCHEMA));
    }

    /** What the comparison shows and the user has ticked is copied, even if the project does not manage all grants. */
    private boolean bringsPrivileges(Listing listing, Collection<ObjectId> ticked) {
        return isTicked(Aspect.OWNER, listing, ticked)
                || (!listing.shown.hiding().hides(Aspect.GRANTS)
                        && Stream.of(side.schema(), declared)
                                .flatMap(schema -> schema.grants().keySet().stream())
                                .filter(id -> taken.contains(deltas.backer(id)))
                                .anyMatch(id -> !side.schema().grantsOn(id).equals(declared.grantsOn(id))));
    }

    private static boolean isTicked(Aspect aspect, Listing listing, Collection<ObjectId> ticked) {
        return ticked.stream()
                .flatMap(id -> listing.delta(id).stream())
                .anyMatch(delta ->
                        delta.status() == Status.CHANGED && delta.aspects().contains(aspect));
    }

    /** A project that lists its files reads a new one only in a folder that it lists. */
    private static boolean isListed(String name, Config config) {
        List<String> listed = config.list(ConfigKey.FILES);
        return listed.isEmpty()
                || listed.stream()
                        .map(path -> Path.of(path).normalize())
                        .anyMatch(path ->
                                path.toString().isEmpty() || Path.of(name).startsWith(path));
    }

    private void take(Delta delta, boolean fromSource) {
        if (!fromSource && !deltas.renames.inverse().apply(delta.id()).equals(delta.id())) {
            throw new PistaException("nothing was copied, since " + delta.label()
                    + " has another name in the target; sync the rename first");
        }
        taken.add(delta.id());
        taken.addAll(deltas.parts(delta));
    }

    private void takeWhatIsUsed() {
        Dependencies dependencies = side.dependencies().get();
        Map<ObjectId, List<ObjectId>> sequences = side.schema().all(Sequence.class).stream()
                .filter(sequence -> sequence.owner() != null)
                .collect(groupingBy(
                        sequence -> requireNonNull(sequence.owner()),
                        Collectors.mapping(Sequence::id, Collectors.toList())));
        Deque<ObjectId> open = new ArrayDeque<>(taken);
        while (!open.isEmpty()) {
            ObjectId id = open.remove();
            if (side.schema().has(id)) {
                Stream<ObjectId> used =
                        Stream.of(id, id.withKind(Kind.DEFAULT)).flatMap(part -> dependencies.needs(part).stream());
                Stream.of(
                                used,
                                Stream.of(side.holder(id)),
                                declared.has(id) ? Stream.<ObjectId>empty() : side.parts(id),
                                sequences.getOrDefault(id, List.of()).stream())
                        .flatMap(ids -> ids)
                        .flatMap(other -> side.schema().backer(other).stream())
                        .filter(other -> !declared.has(other) && isProjects(other) && taken.add(other))
                        .forEach(open::add);
            }
        }
    }

    /** Files often leave schemas and extensions, and always what lies outside the comparison, to someone else. */
    private boolean isProjects(ObjectId id) {
        return id.kind() != Kind.SCHEMA
                && id.kind() != Kind.EXTENSION
                && (deltas.changing(id).isPresent()
                        || declared.objects().stream()
                                .anyMatch(object -> object.id().schema().equals(id.schema())));
    }

    /** Whether it has or needs a declaration of its own, unlike an inherited column or a partition's copy of an index. */
    private boolean isWritten(ObjectId id) {
        SchemaObject object = side.schema().has(id) ? side.schema().get(id) : declared.get(id);
        return object != null
                && !(object instanceof Column column
                        && !column.local()
                        && !deltas.changing(id).map(Delta::id).equals(Optional.of(id)))
                && (Indexes.parent(object) == null || declared.has(id));
    }

    /** The files' own objects but for the taken ones, so that a table that is written anew gains nothing else. */
    private Schema wanted(Listing listing, boolean owners) {
        List<SchemaObject> objects = Overlay.objects(
                declared,
                side.schema(),
                taken,
                object -> Masks.apply(listing.shown.hiding().aspects(), object, declared.get(object.id())));
        return new Schema(
                objects,
                annotations(listing, Aspect.COMMENT, Schema::comments),
                owners ? annotations(listing, Aspect.OWNER, Schema::owners) : declared.owners(),
                annotations(listing, Aspect.GRANTS, Schema::grants));
    }

    private <T> Map<ObjectId, T> annotations(Listing listing, Aspect aspect, Function<Schema, Map<ObjectId, T>> kind) {
        return Overlay.annotations(
                kind.apply(declared),
                kind.apply(side.schema()),
                id -> !listing.shown.hiding().hides(aspect) && taken.contains(deltas.backer(id)));
    }
}
