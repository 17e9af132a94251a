package dev.pista.engine.source.read;

import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.source.draft.Annotations;
import dev.pista.engine.source.draft.Instruction.Phase;
import dev.pista.engine.source.draft.ObjectRef;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.text.grammar.SqlParser.AlterObjectContext;
import dev.pista.engine.text.grammar.SqlParser.CommentContext;
import dev.pista.engine.text.grammar.SqlParser.DropContext;
import dev.pista.engine.text.grammar.SqlParser.OwnerToContext;
import java.util.List;
import java.util.function.BiConsumer;

/** Reads the statements that may name an object of any kind: comments, owners and drops. */
final class AnyObjectReader {
    private AnyObjectReader() {}

    static void comment(StatementScope in, CommentContext node) {
        ObjectRef ref = ObjectNames.read(in, ObjectNames.kind(in.source(), node.objectKind()), node.objectName());
        String text = node.string() == null ? "" : in.source().value(node.string());
        annotate(in, ref, "comment", (annotations, id) -> annotations.comment(id, text));
    }

    static void alter(StatementScope in, AlterObjectContext node) {
        Kind kind = ObjectNames.kind(in.source(), node.objectKind());
        ObjectRef ref = ObjectNames.read(in, kind, node.objectName());
        if (node.ownerTo() != null) {
            owner(in, ref, node.ownerTo());
        } else if (kind == Kind.EXTENSION && node.renaming().SCHEMA() != null) {
            String schema = in.source().value(node);
            in.emit(node, draft -> {
                Extension old = draft.require(ref.id(), Extension.class);
                draft.replace(new Extension(old.name(), schema, old.version(), old.cascade()));
            });
        } else {
            RenameReader.read(in, ref, node.ifExists() != null, node.renaming());
        }
    }

    static void owner(StatementScope in, ObjectRef ref, OwnerToContext node) {
        String role = in.role(node.role());
        annotate(in, ref, "owner", (annotations, id) -> annotations.owner(id, role));
    }

    static void annotate(StatementScope in, ObjectRef ref, String what, BiConsumer<Annotations, ObjectId> change) {
        in.emit(Phase.ANNOTATIONS, in.source().whole(), draft -> {
            ObjectId id = draft.annotations().target(ref, what);
            if (id != null) {
                change.accept(draft.annotations(), id);
            }
        });
    }

    /**
     * A drop takes back what its own file declared ahead of it. It leaves other files alone, so that a clean-up script
     * in the same folder does not empty the schema.
     */
    static void drop(StatementScope in, DropContext node) {
        Kind kind = ObjectNames.kind(in.source(), node.objectKind());
        List<ObjectRef> refs = node.objectName().stream()
                .map(name -> ObjectNames.read(in, kind, name))
                .toList();
        boolean cascades = node.dropBehavior() != null && node.dropBehavior().CASCADE() != null;
        in.emit(node, draft -> {
            for (ObjectRef ref : refs) {
                ObjectId id = ref.find(draft);
                draft.annotations().dropped(ref.id());
                if (id != null && draft.isDeclaredInThisFile(id) && draft.find(id) != null) {
                    remove(draft, id);
                    if (cascades && !id.isMember() && id.kind() != Kind.SCHEMA) {
                        draft.warn("CASCADE is not followed: the views, routines, triggers and columns that use " + id
                                + " stay declared");
                    }
                } else {
                    draft.skip("DROP");
                }
            }
        });
    }

    private static void remove(SchemaDraft draft, ObjectId id) {
        if (draft.find(id) instanceof Table table) {
            draft.tables().drop(table);
        }
        draft.remove(id);
        if (id.kind() == Kind.TABLE || id.kind() == Kind.TYPE) {
            draft.tiedTo(id.qualifiedName()).forEach(object -> draft.remove(object.id()));
        } else if (id.kind() == Kind.SCHEMA) {
            List.copyOf(draft.objects()).stream()
                    .filter(object -> object.id().schema().equals(id.name()))
                    .forEach(object -> remove(draft, object.id()));
        }
    }
}
