package dev.pista.engine.source.read;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.source.draft.Instruction.Phase;
import dev.pista.engine.source.draft.ObjectRef;
import dev.pista.engine.source.draft.RenameStatement;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.text.grammar.SqlParser.RenamingContext;
import java.util.List;
import java.util.function.Consumer;

/** Reads {@code ALTER ... RENAME} and {@code ALTER ... SET SCHEMA}. */
final class RenameReader {
    private RenameReader() {}

    static void read(StatementScope in, ObjectRef ref, boolean ifExists, RenamingContext node) {
        if (node.DEPENDS() != null) {
            TokenChecks.checkNoStatementWithin(in.source(), Source.from(node));
            in.unsupported("");
            return;
        }
        List<String> names = in.source().values(node.VALUE() != null ? node.string() : node.name());
        String from = names.get(0);
        String to = names.get(names.size() - 1);
        Consumer<RenameStatement> change;
        if (node.VALUE() != null) {
            change = statement -> statement.renameValue(from, to);
        } else if (node.CONSTRAINT() != null) {
            change = statement -> statement.renameConstraint(from, to);
        } else if (names.size() == 2) {
            change = statement -> statement.renameColumn(from, to);
        } else {
            Name target = target(in, ref.id(), node, to);
            change = statement -> statement.rename(target);
        }
        Span whole = in.source().whole();
        String text = in.source().chunk().text().substring(whole.start(), whole.end());
        in.emit(Phase.RENAMES, whole, draft -> change.accept(new RenameStatement(draft, ref, ifExists, text)));
    }

    /** The object's new name, which the statements below may use. */
    private static Name target(StatementScope in, ObjectId id, RenamingContext node, String written) {
        boolean moves = node.SCHEMA() != null;
        if (moves && (id.isMember() || id.schema().isEmpty() || id.kind() == Kind.INDEX)) {
            throw in.source().mistake(node, "SET SCHEMA does not apply to " + id);
        }
        Name target = moves ? new Name(written, id.name()) : new Name(id.schema(), written);
        if (id.kind() == Kind.SCHEMA) {
            in.renameSchema(id, written);
        } else if (!id.isMember() && !id.schema().isEmpty()) {
            if (moves) {
                in.setSettings(in.settings().withVacated(id.qualifiedName(), true));
            }
            switch (id.kind()) {
                case TABLE, VIEW -> in.declared(target, Kind.TABLE, Kind.TYPE);
                case INDEX, SEQUENCE -> in.declared(target, Kind.TABLE);
                default -> in.declared(target, id.kind());
            }
        }
        return target;
    }
}
