package dev.pista.engine.source.read;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.draft.ObjectRef;
import dev.pista.engine.text.grammar.SqlParser.ObjectNameContext;
import dev.pista.engine.text.grammar.SqlParser.OperatorNameContext;
import dev.pista.engine.text.grammar.SqlParser.QualifiedNameContext;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;

/** Reads how a statement names an object of any kind. */
final class ObjectNames {
    private ObjectNames() {}

    /** Procedures and aggregates are routines, domains are types, and every relation but an index is a table or view. */
    static Kind kind(Source source, ParserRuleContext keywords) {
        String words = source.keywords(keywords);
        return switch (words) {
            case "FOREIGN TABLE" -> Kind.TABLE;
            case "MATERIALIZED VIEW" -> Kind.VIEW;
            case "DOMAIN" -> Kind.TYPE;
            case "FUNCTION", "PROCEDURE", "AGGREGATE" -> Kind.ROUTINE;
            case "FOREIGN SERVER" -> Kind.SERVER;
            default -> Kind.valueOf(words.replace(' ', '_'));
        };
    }

    static ObjectRef read(StatementScope in, Kind kind, ObjectNameContext node) {
        if (kind == Kind.ROUTINE) {
            return routine(in, node);
        }
        requireShape(in.source(), kind, node);
        ObjectId id = switch (kind) {
            case CAST ->
                new ObjectId(
                        kind,
                        "",
                        "",
                        "",
                        node.typeName().stream()
                                .map(type -> TypeReader.read(in, type).withoutModifier())
                                .toList());
            case OPERATOR -> operator(in, node);
            case COLUMN -> column(in, node.qualifiedName(0));
            case CONSTRAINT, TRIGGER, RULE, POLICY -> member(in, kind, node);
            case SCHEMA, EXTENSION, PUBLICATION, EVENT_TRIGGER, SERVER, FOREIGN_DATA_WRAPPER ->
                ObjectId.global(kind, in.source().value(node.qualifiedName(0)));
            case TABLE, VIEW, INDEX, SEQUENCE -> ObjectId.of(kind, in.relation(node.qualifiedName(0)));
            default -> {
                Name name = in.own(kind, in.written(node.qualifiedName(0)));
                yield new ObjectId(
                        kind,
                        name.schema(),
                        node.method == null ? "" : in.source().value(node.method),
                        name.name(),
                        List.of());
            }
        };
        return new ObjectRef(id, true);
    }

    static ObjectRef routine(StatementScope in, ObjectNameContext node) {
        requireShape(in.source(), Kind.ROUTINE, node);
        Name name = in.own(
                Kind.ROUTINE,
                node.functionWord() != null
                        ? Name.bare(in.source().value(node.functionWord()))
                        : in.written(node.qualifiedName(0)));
        return new ObjectRef(ObjectId.routine(name, arguments(in, node)), node.signature() != null);
    }

    /** A name of the form {@code [schema.]table.column}. */
    static ObjectId column(StatementScope in, QualifiedNameContext node) {
        List<String> parts = in.source().values(node.name());
        int size = parts.size();
        if (size < 2) {
            throw in.source().mistake(node, "a column must be named with its table");
        }
        Name table = in.own(Kind.TABLE, new Name(size > 2 ? parts.get(size - 3) : "", parts.get(size - 2)));
        return ObjectId.member(Kind.COLUMN, table, parts.get(size - 1));
    }

    static Name operatorName(Source source, OperatorNameContext node) {
        String symbol = source.token(Source.to(node) - 1).value();
        return new Name(node.name() == null ? "" : source.value(node.name()), symbol.equals("!=") ? "<>" : symbol);
    }

    private static void requireShape(Source source, Kind kind, ObjectNameContext node) {
        boolean isMember = kind == Kind.CONSTRAINT || kind == Kind.TRIGGER || kind == Kind.RULE || kind == Kind.POLICY;
        boolean fits = (kind == Kind.CAST) == !node.typeName().isEmpty()
                && (kind == Kind.OPERATOR) == (node.operatorName() != null)
                && (node.functionWord() == null || kind == Kind.ROUTINE)
                && isMember == (node.holder != null)
                && (node.signature() == null || kind == Kind.ROUTINE || kind == Kind.OPERATOR);
        if (!fits) {
            throw source.mistake(
                    node,
                    "this is not how a " + kind.label() + " is named" + (isMember ? "; add ON and its table" : ""));
        }
    }

    private static ObjectId member(StatementScope in, Kind kind, ObjectNameContext node) {
        String name = in.source().value(node.qualifiedName(0));
        return node.DOMAIN() != null
                ? ObjectId.member(Kind.DOMAIN_CONSTRAINT, in.own(Kind.TYPE, in.written(node.holder)), name)
                : ObjectId.member(kind, in.relation(node.holder), name);
    }

    private static ObjectId operator(StatementScope in, ObjectNameContext node) {
        Name name = in.own(Kind.OPERATOR, operatorName(in.source(), node.operatorName()));
        List<TypeRef> operands = arguments(in, node).stream()
                .filter(type -> !type.isBuiltIn("none"))
                .toList();
        return new ObjectId(Kind.OPERATOR, name.schema(), "", name.name(), operands);
    }

    private static List<TypeRef> arguments(StatementScope in, ObjectNameContext node) {
        if (node.signature() == null) {
            return List.of();
        }
        List<Parameter> parameters = ParameterReader.read(in, node.signature().parameter());
        // An aggregate's variadic direct arguments stand for those after ORDER BY too.
        boolean variadicTwice = parameters.stream()
                        .filter(parameter -> parameter.mode() == Parameter.Mode.VARIADIC)
                        .count()
                == 2;
        return Parameter.inputTypes(variadicTwice ? parameters.subList(0, parameters.size() - 1) : parameters);
    }
}
