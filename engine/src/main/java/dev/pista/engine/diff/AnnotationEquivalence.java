package dev.pista.engine.diff;

import dev.pista.engine.database.catalog.BuiltIns;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Surroundings;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says where comments, owners and grants are not as declared. Files are silent on what an object has by itself, while
 * a catalog spells it out.
 *
 * @param server null if the current schema comes from files too
 */
public record AnnotationEquivalence(
        Schema current, Schema declared, @Nullable ServerInfo server) {
    /** Those in a comment, an owner or grants, whether or not both sides have the object. */
    public List<Difference> differences(Aspect aspect) {
        // These can differ by lacking what they have by themselves.
        Stream<ObjectId> builtIn = Stream.concat(
                Stream.of(BuiltIns.PUBLIC_SCHEMA),
                current.all(Extension.class).stream().map(Extension::id));
        return Stream.concat(annotated(aspect), builtIn)
                .distinct()
                .filter(id -> differs(aspect, id))
                .map(id -> new Difference(id, Difference.Change.ALTER, null, null, Set.of(aspect)))
                .toList();
    }

    /** What has an entry for the aspect on either side, the declared ones first. */
    public Stream<ObjectId> annotated(Aspect aspect) {
        return Stream.of(declared, current)
                .map(side -> aspect == Aspect.COMMENT
                        ? side.comments()
                        : aspect == Aspect.OWNER ? side.owners() : side.grants())
                .flatMap(entries -> entries.keySet().stream())
                .distinct();
    }

    public boolean differs(Aspect aspect, ObjectId id) {
        if (aspect == Aspect.COMMENT) {
            return !Objects.equals(
                    server == null ? comment(current, id) : current.comments().get(id), comment(declared, id));
        }
        if (aspect == Aspect.OWNER) {
            // Files that declare no owner accept any.
            String wanted = declared.owners().get(id);
            return wanted != null && !wanted.equals(current.owners().get(id)) && hasOwnOwner(id, declared);
        }
        List<Grant> held = server == null ? grants(current, id) : current.grantsOn(id);
        return !others(held, owner(current, declared, id))
                .equals(others(grants(declared, id), owner(declared, current, id)));
    }

    /** The comment that files ask for. An empty one stands for none where the object would have its own. */
    public @Nullable String comment(Schema files, ObjectId id) {
        String text = files.comments().get(id);
        return text == null ? BuiltIns.comment(id, server) : text.isEmpty() ? null : text;
    }

    /** The grants that files ask for. */
    public List<Grant> grants(Schema files, ObjectId id) {
        return files.grants().containsKey(id)
                ? files.grantsOn(id)
                : BuiltIns.grants(id, server == null ? Surroundings.NEWEST_VERSION : server.majorVersion());
    }

    /** A catalog lists none of the owner's grants, so those that files spell out do not count. */
    public static List<Grant> others(List<Grant> grants, @Nullable String owner) {
        return grants.stream().filter(grant -> !grant.grantee().equals(owner)).toList();
    }

    /** An index, a member, and a sequence that a column owns go with their table. */
    public static boolean hasOwnOwner(ObjectId id, Schema schema) {
        return id.kind() != Kind.INDEX
                && id.kind() != Kind.EXTENSION
                && !id.isMember()
                && owning(id, schema).equals(id);
    }

    /** The relation whose owner a column or its sequence has, or else the object itself. */
    public static ObjectId owning(ObjectId id, Schema schema) {
        ObjectId part = schema.get(id) instanceof Sequence sequence && sequence.owner() != null
                ? sequence.owner()
                : id.kind() == Kind.SEQUENCE ? schema.backer(id).orElse(id) : id;
        return part.kind() == Kind.COLUMN ? schema.relationId(part.parentName()) : id;
    }

    private static @Nullable String owner(Schema side, Schema other, ObjectId id) {
        ObjectId whole = owning(id, side);
        return side.owners().getOrDefault(whole, other.owners().get(whole));
    }
}
