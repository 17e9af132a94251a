package dev.pista.engine.source.read;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectClass;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.View;
import dev.pista.engine.source.draft.Annotations;
import dev.pista.engine.source.draft.Instruction.Phase;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.ObjectRef;
import dev.pista.engine.source.draft.PrivilegeChange;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.DefaultPrivilegesContext;
import dev.pista.engine.text.grammar.SqlParser.GrantContext;
import dev.pista.engine.text.grammar.SqlParser.GrantHeadContext;
import dev.pista.engine.text.grammar.SqlParser.GrantTailContext;
import dev.pista.engine.text.grammar.SqlParser.GrantTargetContext;
import dev.pista.engine.text.grammar.SqlParser.ObjectClassContext;
import dev.pista.engine.text.grammar.SqlParser.ObjectNameContext;
import dev.pista.engine.text.grammar.SqlParser.PrivilegeContext;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads {@code GRANT}, {@code REVOKE} and {@code ALTER DEFAULT PRIVILEGES}. */
final class PrivilegeReader {
    private static final String[] PRIVILEGES = {
        "ALL",
        "SELECT",
        "INSERT",
        "UPDATE",
        "DELETE",
        "TRUNCATE",
        "REFERENCES",
        "TRIGGER",
        "MAINTAIN",
        "CREATE",
        "USAGE",
        "EXECUTE"
    };

    private PrivilegeReader() {}

    static void grant(StatementScope in, GrantContext node) {
        PrivilegeChange change = change(in, node.grantHead(), node.grantTail());
        GrantTargetContext target = node.grantTarget();
        if (target.objectClass() != null) {
            grantOnAll(in, target, change);
            return;
        }
        Kind kind = target.objectKind() == null ? Kind.TABLE : ObjectNames.kind(in.source(), target.objectKind());
        String what = change.grant() ? "GRANT" : "REVOKE";
        for (ObjectNameContext name : target.objectName()) {
            ObjectRef ref = ObjectNames.read(in, kind, name);
            in.emit(Phase.ANNOTATIONS, in.source().whole(), draft -> {
                Annotations annotations = draft.annotations();
                boolean inDatabaseOnly = draft.renaming().follow(ref).find(draft) == null
                        && annotations.changeUndeclared(ref.id().schema(), object -> ref.names(object.id()), change);
                ObjectId id = inDatabaseOnly ? null : annotations.target(ref, what);
                if (id != null) {
                    annotations.change(id, change);
                }
                annotations.extensionMembers().changeOne(ref, change);
            });
        }
    }

    static void defaults(StatementScope in, DefaultPrivilegesContext node) {
        PrivilegeChange change = change(in, node.grantHead(), node.grantTail());
        Kind kind = kind(node.objectClass());
        List<String> roles = node.roles().isEmpty() ? List.of("") : in.roles(node.roles(0));
        List<String> schemas = node.name().isEmpty() ? List.of("") : in.source().values(node.name());
        Mark mark = in.mark(node);
        in.emit(Phase.DEFAULT_PRIVILEGES, mark.span(), draft -> {
            for (String role : roles) {
                schemas.forEach(schema -> draft.annotations().changeDefaults(role, schema, kind, change, mark));
            }
        });
    }

    private static void grantOnAll(StatementScope in, GrantTargetContext target, PrivilegeChange change) {
        Kind kind = kind(target.objectClass());
        int keyword = Source.first(target.objectClass());
        ObjectClass objects = keyword == SqlParser.FUNCTIONS
                ? ObjectClass.FUNCTIONS
                : keyword == SqlParser.PROCEDURES ? ObjectClass.PROCEDURES : ObjectClass.of(kind);
        List<String> schemas = in.source().values(target.name());
        in.emit(Phase.ANNOTATIONS, in.source().whole(), draft -> {
            for (String schema : schemas) {
                if (objects != ObjectClass.SCHEMAS) {
                    draft.annotations().extensionMembers().changeAll(schema, objects, change);
                }
                Predicate<@Nullable SchemaObject> fits = object -> objects
                        != (object instanceof Routine routine && routine.isProcedure()
                                ? ObjectClass.FUNCTIONS
                                : ObjectClass.PROCEDURES);
                draft.annotations().allInSchema(schema, kind).stream()
                        .filter(id -> fits.test(draft.find(id)))
                        .forEach(id -> draft.annotations().change(id, change));
                draft.annotations()
                        .changeUndeclared(
                                schema,
                                object -> (object instanceof View
                                                        ? Kind.TABLE
                                                        : object.id().kind())
                                                == kind
                                        && fits.test(object),
                                change);
            }
        });
    }

    private static Kind kind(ObjectClassContext node) {
        return switch (Source.first(node)) {
            case SqlParser.TABLES -> Kind.TABLE;
            case SqlParser.SEQUENCES -> Kind.SEQUENCE;
            case SqlParser.TYPES -> Kind.TYPE;
            case SqlParser.SCHEMAS -> Kind.SCHEMA;
            default -> Kind.ROUTINE;
        };
    }

    private static PrivilegeChange change(StatementScope in, GrantHeadContext head, GrantTailContext tail) {
        boolean grant = head.REVOKE() == null;
        if (grant != (tail.TO() != null)) {
            throw in.source().syntaxError(Source.from(tail), "did you mean " + (grant ? "TO" : "FROM") + "?");
        }
        List<PrivilegeChange.Privilege> privileges = head.privilege().stream()
                .map(node -> new PrivilegeChange.Privilege(
                        name(in.source(), node), in.source().names(node.names())))
                .toList();
        return new PrivilegeChange(
                grant, head.OPTION() != null || tail.OPTION() != null, privileges, in.roles(tail.roles()));
    }

    private static String name(Source source, PrivilegeContext node) {
        return node.name() != null
                ? source.choice(node.name(), "privilege", PRIVILEGES)
                : source.token(Source.from(node)).value().toUpperCase(Locale.ROOT);
    }
}
