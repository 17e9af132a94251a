package dev.pista.engine.source.read;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.text.grammar.SqlParser.ParameterContext;
import dev.pista.engine.text.grammar.SqlParser.ParameterModeContext;
import dev.pista.engine.text.grammar.SqlParser.RoutineTypeContext;
import java.util.List;

/** Reads the parameters of routines and aggregates. */
final class ParameterReader {
    /** Marks a {@code table.column%TYPE} until its table is known: the type's name is the table's, and the column follows. */
    private static final String COLUMN_TYPE = "%";

    private ParameterReader() {}

    static List<Parameter> read(StatementScope in, List<ParameterContext> nodes) {
        return nodes.stream().map(node -> read(in, node)).toList();
    }

    static TypeRef type(StatementScope in, RoutineTypeContext node) {
        if (node.TYPE() == null) {
            return TypeReader.read(in, node.typeName()).withoutModifier();
        }
        in.source().requireSymbol(Source.to(node) - 2, "%");
        if (node.typeName().qualifiedName() == null) {
            throw in.source().mistake(node, "%TYPE needs a table and a column");
        }
        ObjectId column = ObjectNames.column(in, node.typeName().qualifiedName());
        return new TypeRef(column.parentName(), COLUMN_TYPE + column.name(), false);
    }

    /** The type itself, or for a {@code %TYPE} that of its column. */
    static TypeRef settled(SchemaDraft draft, TypeRef type) {
        if (!type.modifier().startsWith(COLUMN_TYPE)) {
            return type;
        }
        String name = type.modifier().substring(COLUMN_TYPE.length());
        SchemaObject found;
        if (draft.outside().holds(type.name())) {
            Schema database = draft.outside().database(type.name().schema());
            found = database == null ? null : database.get(ObjectId.member(Kind.COLUMN, type.name(), name));
        } else {
            found = draft.tables().column(type.name(), name);
        }
        if (found instanceof Column column) {
            return column.type().withoutModifier();
        }
        throw new Mistake(
                "the type of " + type.name() + "." + quote(name) + " is not declared; write it out in place of %TYPE");
    }

    static List<Parameter> settled(SchemaDraft draft, List<Parameter> parameters) {
        return parameters.stream()
                .map(old -> new Parameter(old.mode(), old.name(), settled(draft, old.type()), old.defaultValue()))
                .toList();
    }

    private static Parameter read(StatementScope in, ParameterContext node) {
        Source source = in.source();
        if (node.OPERATOR_SIGN() != null) {
            source.requireSymbol(Source.from(node.expression()) - 1, "=");
        }
        ParameterModeContext mode = node.parameterMode();
        return new Parameter(
                mode == null
                        ? Parameter.Mode.IN
                        : Parameter.Mode.valueOf(source.keywords(mode).replace(" ", "")),
                node.label() == null ? "" : source.value(node.label()),
                type(in, node.routineType()),
                source.optionalExpression(node.expression()));
    }
}
