package dev.pista.engine.source.read;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.source.draft.Instruction.Phase;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser.AlterExtensionContext;
import dev.pista.engine.text.grammar.SqlParser.CreateExtensionContext;
import dev.pista.engine.text.grammar.SqlParser.CreateSchemaContext;
import java.util.stream.Stream;

/** Reads schemas and extensions. */
final class NamespaceReader {
    private NamespaceReader() {}

    static void schema(StatementScope in, CreateSchemaContext node) {
        String owner = node.role() == null ? null : in.role(node.role());
        String name = node.name() != null ? in.source().value(node.name()) : requireNonNull(owner);
        if (name.isEmpty()) {
            in.unsupported("give the schema a name");
            in.leaveUnread(UnreadStatement.Form.CODE);
            return;
        }
        Namespace schema = new Namespace(name);
        boolean ifNotExists = node.ifNotExists() != null;
        in.declare(
                schema,
                in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.IGNORE),
                OnClash.of(false, ifNotExists));
        in.emit(node, draft -> draft.annotations().createdSchema(schema.id(), ifNotExists));
        if (owner != null) {
            in.emit(
                    Phase.ANNOTATIONS,
                    in.source().span(node),
                    draft -> draft.annotations()
                            .owner(ObjectId.global(Kind.SCHEMA, draft.renaming().followSchema(name)), owner));
        }
        FileSettings outer = in.settings().withVacated(new Name(name, ""), false);
        in.setSettings(outer.withPath(
                Stream.concat(Stream.of(name), outer.searchPath().stream()).toList()));
        try {
            node.schemaElement().forEach(element -> StatementReader.dispatch(in, element.getChild(0)));
        } finally {
            in.setSettings(outer);
        }
    }

    static void extension(StatementScope in, CreateExtensionContext node) {
        Source source = in.source();
        Extension extension = new Extension(
                source.value(node.extension),
                source.optionalValue(node.schema),
                node.word().isEmpty() ? null : source.value(node.word(0)),
                !node.CASCADE().isEmpty());
        in.declare(extension, in.mark(node, DirectiveKind.IGNORE), OnClash.of(false, node.ifNotExists() != null));
    }

    static void alterExtension(StatementScope in, AlterExtensionContext node) {
        if (node.word() == null) {
            in.unsupported(node.UPDATE() != null ? "name the version with UPDATE TO" : "");
            return;
        }
        ObjectId id = ObjectId.global(Kind.EXTENSION, in.source().value(node.name()));
        String version = in.source().value(node.word());
        in.emit(node, draft -> {
            Extension old = draft.require(id, Extension.class);
            draft.replace(new Extension(old.name(), old.schema(), version, old.cascade()));
        });
    }
}
