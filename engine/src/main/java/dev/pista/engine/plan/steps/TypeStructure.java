package dev.pista.engine.plan.steps;

import dev.pista.engine.database.catalog.TypeFacts;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.RangeType;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.UserType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What types are made of, on one side of a plan. The server answers for the types that the schema does not hold. */
record TypeStructure(Schema schema, TypeFacts server) {
    private static final Map<String, String> RANGES =
            Map.of("date", "daterange", "timestamp without time zone", "tsrange");

    /** The type under all domains. */
    TypeRef base(TypeRef type) {
        TypeRef base = schema.baseType(type);
        TypeRef below = schema.type(base.name()) == null ? server.domainBase(base.name()) : null;
        return below == null ? base : base(new TypeRef(below.name(), below.modifier(), base.array() || below.array()));
    }

    /** The type of an array's elements, which may be a domain over an array again. */
    TypeRef element(TypeRef array) {
        if (array.array()) {
            return array.element();
        }
        return element(schema.type(array.name()) instanceof Domain domain ? domain.base() : base(array));
    }

    /** The built-in range type with the same subtype, for one of the schema's own; otherwise the type itself. */
    TypeRef builtInRange(TypeRef type) {
        String like = !type.array() && schema.type(type.name()) instanceof RangeType range
                ? RANGES.get(base(range.subtype()).name().name())
                : null;
        return like == null ? type : type.withName(Name.bare(like));
    }

    boolean isRange(TypeRef type) {
        return !type.array()
                && (type.name().schema().isEmpty()
                        ? type.name().name().endsWith("range")
                        : schema.type(type.name()) instanceof RangeType);
    }

    /** The attributes of a composite type or of a table's rows; null for any other type. */
    @Nullable
    List<Attribute> attributes(Name type) {
        Table table = schema.table(type);
        if (table != null) {
            return table.columns().stream()
                    .map(column -> new Attribute(column.name(), column.type(), column.collation()))
                    .toList();
        }
        UserType known = schema.type(type);
        return known instanceof CompositeType composite
                ? composite.attributes()
                : known == null ? server.attributes(type) : null;
    }

    static Optional<Attribute> named(List<Attribute> attributes, String name) {
        return attributes.stream()
                .filter(attribute -> attribute.name().equals(name))
                .findFirst();
    }
}
