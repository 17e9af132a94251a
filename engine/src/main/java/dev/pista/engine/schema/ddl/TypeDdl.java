package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.RangeType;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Enums, domains, composite types and ranges. */
public final class TypeDdl {
    private TypeDdl() {}

    public static String create(UserType type) {
        if (type instanceof EnumType enumType) {
            return "CREATE TYPE " + type.name() + " AS ENUM "
                    + Clauses.block(
                            enumType.values().stream().map(Quoting::literal).toList()) + ";";
        }
        if (type instanceof CompositeType composite) {
            return "CREATE TYPE " + type.name() + " AS "
                    + Clauses.block(composite.attributes().stream()
                            .map(TypeDdl::attribute)
                            .toList()) + ";";
        }
        return type instanceof Domain domain ? domain(domain, List.of()) : range((RangeType) type);
    }

    public static String domain(Domain domain, List<DomainConstraint> constraints) {
        return "CREATE DOMAIN " + domain.name() + " AS " + domain.base() + Clauses.collate(domain.collation())
                + (domain.defaultValue() == null ? "" : ColumnDdl.defaultClause(domain.defaultValue()))
                + (domain.notNull() ? " NOT NULL" : "")
                + constraints.stream()
                        .map(constraint -> "\n    " + check(constraint))
                        .collect(joining()) + ";";
    }

    public static String addConstraint(DomainConstraint constraint) {
        return "ALTER DOMAIN " + constraint.domain() + " ADD " + check(constraint)
                + (constraint.valid() ? ";" : " NOT VALID;");
    }

    public static String attribute(Attribute attribute) {
        return quote(attribute.name()) + " " + attribute.type() + Clauses.collate(attribute.collation());
    }

    private static String check(DomainConstraint constraint) {
        return "CONSTRAINT " + quote(constraint.name()) + " CHECK (" + constraint.check() + ")";
    }

    private static String range(RangeType range) {
        List<String> attributes = new ArrayList<>(List.of("SUBTYPE = " + range.subtype()));
        addNamed(attributes, "SUBTYPE_OPCLASS", range.operatorClass());
        addNamed(attributes, "COLLATION", range.collation());
        addNamed(attributes, "CANONICAL", range.canonical());
        addNamed(attributes, "SUBTYPE_DIFF", range.subtypeDiff());
        addNamed(attributes, "MULTIRANGE_TYPE_NAME", range.multirange());
        return "CREATE TYPE " + range.name() + " AS RANGE " + Clauses.block(attributes) + ";";
    }

    private static void addNamed(List<String> attributes, String attribute, @Nullable Name name) {
        if (name != null) {
            attributes.add(attribute + " = " + name);
        }
    }
}
