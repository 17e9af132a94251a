package dev.pista.engine.workflow.preflight;

import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.syntax.QualifiedName;
import dev.pista.engine.text.syntax.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the types that a plan creates or renames, which the server does not know yet. Unlike a model of the
 * schema after a step, it leads back to what the server has now: a renamed enum value counts under both names.
 */
final class FutureTypes {
    private final Schema database;
    private final Map<Name, Name> formerNames = new HashMap<>();
    private final Map<Name, List<String>> enumValues = new HashMap<>();
    private final Map<Name, TypeAction.CreateDomain> newDomains = new HashMap<>();

    FutureTypes(Schema database) {
        this.database = database;
    }

    void follow(Action action) {
        if (action instanceof ObjectAction.Rename rename && rename.from().kind() == Kind.TYPE) {
            Name from = rename.from().qualifiedName();
            Name to = rename.to().qualifiedName();
            formerNames.put(to, formerNames.getOrDefault(from, from));
            Optional.ofNullable(enumValues.remove(from)).ifPresent(values -> enumValues.put(to, values));
        } else if (action instanceof ObjectAction.Create create && create.object() instanceof EnumType type) {
            enumValues.put(type.name(), new ArrayList<>(type.values()));
        } else if (action instanceof TypeAction.AddEnumValue add) {
            changedValues(add.type()).add(add.value());
        } else if (action instanceof TypeAction.RenameEnumValue rename) {
            // Stored values still read under their old name.
            changedValues(rename.type()).add(rename.to());
        } else if (action instanceof TypeAction.CreateDomain create) {
            newDomains.put(create.type(), create);
        }
    }

    /** The values of an enum that the plan creates or extends; null for any other type. */
    @Nullable
    List<String> enumValues(TypeRef type) {
        return enumValues.get(type.name());
    }

    TypeAction.@Nullable CreateDomain newDomain(TypeRef type) {
        return type.array() ? null : newDomains.get(type.name());
    }

    /** A type that the server has now and that holds the same values: text for a new enum, its base for a new domain. */
    TypeRef standIn(TypeRef type) {
        TypeAction.CreateDomain created = newDomain(type);
        if (created != null) {
            return standIn(created.domain().base());
        }
        return type.withName(enumValues.containsKey(type.name()) ? TypeRef.TEXT.name() : formerName(type.name()));
    }

    Name formerName(Name type) {
        return formerNames.getOrDefault(type, type);
    }

    /** The expression with its casts to such types turned into casts to their stand-ins. */
    String rewritten(Expression expression, List<String> searchPath) {
        List<TextEdit> edits = new ArrayList<>();
        for (Reference reference : expression.syntax().references(Reference.Role.TYPE)) {
            QualifiedName written = reference.name();
            (written.qualifier().isEmpty() ? searchPath : List.of(written.qualifier()))
                    .stream()
                            .map(schema -> TypeRef.of(new Name(schema, written.name())))
                            .filter(type -> !standIn(type).equals(type))
                            .findFirst()
                            .ifPresent(type -> edits.add(new TextEdit(
                                    reference.node().start(),
                                    written.last().end(),
                                    standIn(type).toString())));
        }
        return TextEdit.applyAll(edits, expression.sql());
    }

    private List<String> changedValues(Name type) {
        return enumValues.computeIfAbsent(
                type,
                name -> new ArrayList<>(
                        database.type(formerName(name)) instanceof EnumType known ? known.values() : List.of()));
    }
}
