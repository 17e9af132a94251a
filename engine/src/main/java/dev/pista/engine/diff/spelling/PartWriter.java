package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Collate;
import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.ObjectConstant;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TypeRef;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes parts as SQL that the database understands now: with its own names, and without what the plan has yet to create. */
final class PartWriter {
    /** Stands for a new type. Constants and {@code text} convert to it, and hardly any column has it. */
    private static final TypeRef PLACEHOLDER = TypeRef.builtIn("name");

    private final VisibleObjects vocabulary;
    private final UnaryOperator<TypeRef> types;

    PartWriter(VisibleObjects vocabulary) {
        this.vocabulary = vocabulary;
        types = this::existing;
    }

    /** With a choice of its own for the type that stands in for a declared one. */
    PartWriter(VisibleObjects vocabulary, UnaryOperator<TypeRef> types) {
        this.vocabulary = vocabulary;
        this.types = types;
    }

    String sql(List<Part> parts) {
        StringBuilder sql = new StringBuilder();
        write(parts, sql);
        return sql.toString();
    }

    String type(TypeRef declared) {
        return types.apply(declared).sql();
    }

    /** A {@code COLLATE} clause, or nothing. */
    String collate(@Nullable Name collation) {
        if (collation == null) {
            return "";
        }
        boolean isNew = vocabulary.isNew(ObjectId.of(Kind.COLLATION, collation));
        return " COLLATE "
                + (isNew
                        ? "\"POSIX\""
                        : vocabulary.back().apply(Kind.COLLATION, collation).sql());
    }

    /** Whether what is written for a new type or collation could be taken for the column's own. */
    boolean passesFor(ObjectId created, Attribute column) {
        if (created.kind() == Kind.COLLATION) {
            return collate(created.qualifiedName()).equals(collate(column.collation()));
        }
        TypeRef standIn = existing(TypeRef.of(created.qualifiedName()));
        // Text that is made of the placeholder has its collation.
        return standIn.name().equals(existing(column.type()).name())
                || (standIn.equals(PLACEHOLDER) && Name.bare("C").equals(column.collation()));
    }

    private TypeRef existing(TypeRef type) {
        if (type.name().schema().isEmpty()
                || Stream.of(Kind.TYPE, Kind.TABLE, Kind.VIEW)
                        .noneMatch(kind -> vocabulary.isNew(ObjectId.of(kind, type.name())))) {
            return vocabulary.back().apply(type);
        }
        TypeRef base = vocabulary.baseType(type);
        return vocabulary.isNew(ObjectId.of(Kind.TYPE, base.name()))
                        || base.name().equals(type.name())
                ? new TypeRef(PLACEHOLDER.name(), "", base.array())
                : vocabulary.back().apply(base);
    }

    private void write(List<Part> parts, StringBuilder sql) {
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            if (part instanceof Group group) {
                sql.append(group.bracket().open()).append(' ');
                write(group.parts(), sql);
                sql.append(group.bracket().close());
            } else if (part instanceof Call call) {
                sql.append(routine(call)).append('(');
                write(call.arguments(), sql);
                sql.append(')');
            } else {
                sql.append(leaf(part, Parts.at(parts, i + 1)));
            }
            sql.append(' ');
        }
    }

    private String leaf(Part part, Part next) {
        if (part instanceof Word word) {
            return word.quoted() ? '"' + word.value().replace("\"", "\"\"") + '"' : word.value();
        } else if (part instanceof Text text) {
            return literal(next instanceof Cast cast ? existingValue(text.value(), cast.type()) : text.value());
        } else if (part instanceof Verbatim verbatim) {
            return verbatim.sql();
        } else if (part instanceof Cast cast) {
            return "::" + type(cast.type());
        } else if (part instanceof Collate collate) {
            return collate(collate.collation());
        } else if (part instanceof ObjectConstant constant) {
            return vocabulary.isNew(constant.id())
                    ? "'0'::regclass"
                    : literal(vocabulary
                                    .back()
                                    .apply(constant.id())
                                    .qualifiedName()
                                    .sql()) + "::regclass";
        } else if (part instanceof Relation relation) {
            return (relation.only() ? "ONLY " : "") + relation.name() + " AS " + quote(relation.label());
        }
        // No probe holds more than one statement: a semicolon becomes a syntax error.
        return part.is(";") ? ", ," : part.keyword();
    }

    private String existingValue(String value, TypeRef type) {
        Map<String, String> values =
                vocabulary.back().enumValues().get(vocabulary.back().apply(type).name());
        return values == null ? value : PendingRenames.enumConstant(value, type, values);
    }

    private String routine(Call call) {
        Name existing = vocabulary.futureRoutines(call.routine().name()).stream()
                .map(SchemaObject::id)
                .filter(id -> id.qualifiedName().equals(call.routine()))
                .map(id -> vocabulary.back().apply(id).qualifiedName())
                .findFirst()
                .orElse(call.routine());
        return call.qualified() || !existing.equals(call.routine()) ? existing.sql() : quote(existing.name());
    }
}
