package dev.pista.engine.source.read;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TypeRef;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads operator classes and families. Whatever statement lists a member, the index method decides whether it belongs
 * to a class or is loose in the family, and so does this reader.
 */
final class OperatorClassDefinitions {
    /** The support functions that each built-in method cannot do without. */
    private static final Map<String, Set<Integer>> REQUIRED_FUNCTIONS = Map.of(
            "btree",
            Set.of(1),
            "hash",
            Set.of(1),
            "gist",
            Set.of(1, 2, 5, 6, 7),
            "gin",
            Set.of(2, 3),
            "spgist",
            Set.of(1, 2, 3, 4, 5));

    private static final int BTREE_IN_RANGE = 3;

    /** An operator or support function, and how to add it to a definition. */
    private record Member(boolean operator, int number, List<TypeRef> operands, Consumer<Attributes> addTo) {}

    private final DefinitionStatement statement;
    private final DefinitionNames names;

    OperatorClassDefinitions(DefinitionStatement statement) {
        this.statement = statement;
        names = new DefinitionNames(statement);
    }

    Definition createFamily(Phrase phrase) {
        Name name = statement.declaredName(phrase.name());
        return new Attributes().of(id(Kind.OPERATOR_FAMILY, name, method(phrase)));
    }

    Definition createClass(Phrase phrase) {
        Name name = statement.declaredName(phrase.name());
        Attributes attributes = new Attributes().flag("default", phrase.accept("default"));
        phrase.expect("for", "type");
        TypeRef type = phrase.until("using").type();
        String method = method(phrase);
        ObjectId family = id(Kind.OPERATOR_FAMILY, name, method);
        if (phrase.accept("family")) {
            family = family(phrase.name(), method);
        } else {
            statement.declareImplied(new Attributes().of(family));
        }
        attributes.put("type", type.sql()).name("family", family.qualifiedName());
        phrase.expect("as");
        for (Phrase item : phrase.items()) {
            if (item.accept("storage")) {
                attributes.unless(type.sql(), "storage", item.type().sql());
                continue;
            }
            Member member = member(item, method, type);
            if (!isLoose(member, method) || statement.find(family) == null) {
                member.addTo().accept(attributes);
            } else {
                names.alter(family, (before, loose) -> member.addTo().accept(loose));
            }
        }
        return attributes.of(id(Kind.OPERATOR_CLASS, name, method));
    }

    void alterFamily(Phrase phrase) {
        Name written = phrase.name();
        String method = method(phrase);
        ObjectId family = family(written, method);
        if (phrase.accept("drop")) {
            names.alter(
                    family,
                    (before, attributes) -> phrase.items().forEach(item -> attributes.put(droppedMember(item), null)));
            return;
        }
        phrase.expect("add");
        if (statement.find(family) == null) {
            statement.unsupported();
            return;
        }
        for (Phrase item : phrase.items()) {
            Member member = member(item, method, null);
            ObjectId holder = isOrdinary(method) && !isLoose(member, method)
                    ? classFor(member.operands().get(0), family)
                    : family;
            names.alter(holder, (before, attributes) -> member.addTo().accept(attributes));
        }
    }

    private Member member(Phrase item, String method, @Nullable TypeRef classType) {
        Member member = item.accept("operator") ? operator(item, classType) : function(item, method, classType);
        item.expectEnd();
        return member;
    }

    private Member operator(Phrase item, @Nullable TypeRef classType) {
        int number = item.number();
        Name written = item.operator();
        List<TypeRef> operands = item.startsWith("(") ? operands(item) : twice(classType, item);
        Name operator = names.operator(written, operands);
        item.accept("for", "search");
        Name sortFamily =
                item.accept("for", "order", "by") ? family(item.name(), "btree").qualifiedName() : null;
        return new Member(
                true, number, operands, attributes -> attributes.strategy(number, operands, operator, sortFamily));
    }

    private Member function(Phrase item, String method, @Nullable TypeRef classType) {
        item.expect("function");
        int number = item.number();
        List<TypeRef> given = item.startsWith("(") ? operands(item) : null;
        ObjectId function = names.signature(item);
        List<TypeRef> arguments = function.arguments();
        List<TypeRef> operands;
        if (given != null) {
            operands = given;
        } else if (method.equals("btree") && number == 1 && arguments.size() == 2) {
            operands = arguments;
        } else if (method.equals("btree") && number == BTREE_IN_RANGE && arguments.size() > 2) {
            operands = List.of(arguments.get(0), arguments.get(2));
        } else {
            operands = twice(
                    method.equals("hash") && number <= 2 && !arguments.isEmpty() ? arguments.get(0) : classType, item);
        }
        return new Member(false, number, operands, attributes -> attributes.support(number, operands, function));
    }

    private static String droppedMember(Phrase item) {
        String kind = item.identifier();
        int number = item.number();
        return Attributes.member(kind, number, operands(item));
    }

    private static boolean isLoose(Member member, String method) {
        Set<Integer> required = REQUIRED_FUNCTIONS.get(method);
        if (required == null) {
            return false;
        }
        boolean optional = !member.operator() && !required.contains(member.number());
        boolean crossType = !member.operands().get(0).equals(member.operands().get(1));
        return optional || (isOrdinary(method) ? crossType : member.operator());
    }

    /** Whether the method's operators have fixed meanings, so that a class needs them. */
    private static boolean isOrdinary(String method) {
        return method.equals("btree") || method.equals("hash");
    }

    /** The family's class for a type, or else the family. */
    private ObjectId classFor(TypeRef type, ObjectId family) {
        return statement.objects().stream()
                .filter(object -> object instanceof Definition definition
                        && definition.id().kind() == Kind.OPERATOR_CLASS
                        && definition.id().parent().equals(family.parent())
                        && type.sql().equals(definition.attributes().get("type"))
                        && family.qualifiedName()
                                .sql()
                                .equals(definition.attributes().get("family")))
                .map(SchemaObject::id)
                .findFirst()
                .orElse(family);
    }

    private ObjectId family(Name written, String method) {
        ObjectId own = id(Kind.OPERATOR_FAMILY, statement.declaredName(written), method);
        return statement.find(own) != null
                ? own
                : id(Kind.OPERATOR_FAMILY, statement.resolve(Kind.OPERATOR_FAMILY, written), method);
    }

    /** One type stands for both sides. */
    private static List<TypeRef> operands(Phrase item) {
        List<TypeRef> types =
                item.parenthesized().items().stream().map(Phrase::type).toList();
        return types.size() == 2 ? types : twice(types.size() == 1 ? types.get(0) : null, item);
    }

    private static List<TypeRef> twice(@Nullable TypeRef type, Phrase item) {
        if (type == null) {
            throw item.error("expected the types of the two operands");
        }
        return List.of(type, type);
    }

    private static String method(Phrase phrase) {
        phrase.expect("using");
        return phrase.identifier();
    }

    private static ObjectId id(Kind kind, Name name, String method) {
        return new ObjectId(kind, name.schema(), method, name.name(), List.of());
    }
}
