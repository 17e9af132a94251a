package dev.pista.engine.source.read;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.BuiltInTypes;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.RangeType;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.draft.Instruction;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser.AddValueContext;
import dev.pista.engine.text.grammar.SqlParser.AlterTypeContext;
import dev.pista.engine.text.grammar.SqlParser.AttributeChangeContext;
import dev.pista.engine.text.grammar.SqlParser.AttributeContext;
import dev.pista.engine.text.grammar.SqlParser.CreateTypeContext;
import dev.pista.engine.text.grammar.SqlParser.RangeOptionContext;
import dev.pista.engine.text.grammar.SqlParser.StringContext;
import dev.pista.engine.text.grammar.SqlParser.TypeNameContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Reads enum, composite and range types. */
final class UserTypeReader {
    private UserTypeReader() {}

    static void create(StatementScope in, CreateTypeContext node) {
        if (node.AS() == null) {
            in.unsupported("base types and their shells are not managed");
            return;
        }
        Name name = in.declared(in.written(node.qualifiedName()), Kind.TYPE);
        Mark mark = in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.IGNORE, DirectiveKind.LINT_IGNORE);
        if (node.ENUM() != null) {
            readEnum(in, node, name, mark);
        } else if (node.RANGE() != null) {
            in.declare(range(in, node, name), mark, OnClash.FAIL);
        } else {
            in.declared(name, Kind.TABLE);
            in.declare(new CompositeType(name, List.of()), mark, OnClash.FAIL);
            addAttributes(in, node, name, node.attribute());
        }
    }

    static void alter(StatementScope in, AlterTypeContext node) {
        Name name = in.own(Kind.TYPE, in.written(node.qualifiedName()));
        if (node.addValue() != null) {
            addValue(in, node, name);
        } else if (node.attributeChange().isEmpty()) {
            in.unsupported("base types are not managed");
        }
        for (AttributeChangeContext change : node.attributeChange()) {
            if (change.attribute() == null) {
                changeAttribute(in, node, name, change);
                continue;
            } else if (node.attributeChange().size() == 1) {
                in.directives().passOn(0, Source.from(change.attribute()));
            }
            addAttributes(in, node, name, List.of(change.attribute()));
        }
    }

    /** Drops an attribute, or gives it another type. */
    private static void changeAttribute(
            StatementScope in, AlterTypeContext statement, Name type, AttributeChangeContext node) {
        String name = in.source().value(node.name());
        TypeRef other = node.typeName() == null ? null : TypeReader.read(in, node.typeName());
        Attribute changed =
                other == null ? null : new Attribute(name, other, TypeReader.collation(in, node.collate(), other));
        boolean ifExists = node.ifExists() != null;
        in.emit(statement, draft -> {
            List<Attribute> all = new ArrayList<>(draft.require(ObjectId.of(Kind.TYPE, type), CompositeType.class)
                    .attributes());
            int index = all.stream().map(Attribute::name).toList().indexOf(name);
            if (index < 0 && !ifExists) {
                throw new Mistake("type " + type + " has no attribute " + quote(name));
            } else if (!draft.tables().ofType(type).isEmpty()) {
                throw new Mistake("the tables of type " + type + " would not follow; change the CREATE TYPE instead");
            } else if (index >= 0 && changed == null) {
                all.remove(index);
                draft.forgetOrigin(ObjectId.member(Kind.COLUMN, type, name));
            } else if (changed != null) {
                all.set(index, changed);
            }
            draft.replace(new CompositeType(type, all));
        });
    }

    private static void readEnum(StatementScope in, CreateTypeContext node, Name name, Mark statement) {
        Set<String> values = new LinkedHashSet<>();
        List<Directive> hints = new ArrayList<>(statement.hints());
        for (StringContext string : node.string()) {
            String value = in.source().value(string);
            if (!values.add(value)) {
                throw in.source().mistake(string, "duplicate enum value: " + literal(value) + " in " + name);
            }
            hints.addAll(renames(in, Source.from(string), value));
        }
        in.declare(new EnumType(name, List.copyOf(values)), new Mark(statement.span(), hints), OnClash.FAIL);
    }

    private static List<Directive> renames(StatementScope in, int token, String value) {
        return in.directives().takeWritten(token, DirectiveKind.RENAMED_FROM).stream()
                .<Directive>map(written -> new Directive.ValueRenamedFrom(DirectiveArguments.oldValue(written), value))
                .toList();
    }

    private static void addValue(StatementScope in, AlterTypeContext statement, Name name) {
        AddValueContext node = statement.addValue();
        String value = in.source().value(node.value);
        String neighbor = in.source().optionalValue(node.neighbor);
        boolean after = node.AFTER() != null;
        boolean ifNotExists = node.ifNotExists() != null;
        List<Directive> hints = renames(in, 0, value);
        in.emit(statement, draft -> {
            EnumType old = draft.require(ObjectId.of(Kind.TYPE, name), EnumType.class);
            List<String> values = new ArrayList<>(old.values());
            if (values.contains(value) && !ifNotExists) {
                throw new Mistake("duplicate enum value: " + literal(value) + " in " + name);
            } else if (neighbor != null && !values.contains(neighbor)) {
                throw new Mistake(literal(neighbor) + " is not a value of " + name);
            } else if (!values.contains(value)) {
                values.add(neighbor == null ? values.size() : values.indexOf(neighbor) + (after ? 1 : 0), value);
                draft.replace(new EnumType(name, values));
                draft.addHints(old.id(), hints);
            }
        });
    }

    private static void addAttributes(
            StatementScope in, ParserRuleContext statement, Name type, List<AttributeContext> nodes) {
        List<Attribute> added = new ArrayList<>();
        List<Mark> marks = new ArrayList<>();
        for (AttributeContext node : nodes) {
            TypeRef attributeType = TypeReader.read(in, node.typeName());
            added.add(new Attribute(
                    in.source().value(node.name()),
                    attributeType,
                    TypeReader.collation(in, node.collate(), attributeType)));
            marks.add(in.mark(node, DirectiveKind.RENAMED_FROM));
        }
        in.emit(statement, draft -> {
            List<Attribute> all = new ArrayList<>(draft.require(ObjectId.of(Kind.TYPE, type), CompositeType.class)
                    .attributes());
            for (int i = 0; i < added.size(); i++) {
                String name = added.get(i).name();
                if (all.stream().anyMatch(other -> other.name().equals(name))) {
                    throw new Mistake(
                            "duplicate attribute: " + quote(name) + " on " + type,
                            marks.get(i).span());
                }
                all.add(added.get(i));
                draft.locate(ObjectId.member(Kind.COLUMN, type, name), marks.get(i), false);
            }
            draft.replace(new CompositeType(type, all));
        });
    }

    private static RangeType range(StatementScope in, CreateTypeContext node, Name name) {
        Map<String, TypeNameContext> options = new HashMap<>();
        for (RangeOptionContext option : node.rangeOption()) {
            in.source().requireSymbol(Source.from(option) + 1, "=");
            String key = in.source()
                    .choice(
                            option.label(),
                            "range option",
                            "SUBTYPE",
                            "SUBTYPE_OPCLASS",
                            "COLLATION",
                            "CANONICAL",
                            "SUBTYPE_DIFF",
                            "MULTIRANGE_TYPE_NAME");
            options.put(key, option.typeName());
        }
        TypeNameContext subtype = options.get("SUBTYPE");
        if (subtype == null) {
            throw in.source().mistake(node, "a range type needs a SUBTYPE");
        }
        Name usual = name.sibling(
                name.name().contains("range")
                        ? name.name().replaceFirst("range", "multirange")
                        : name.name() + "_multirange");
        Name multirange =
                in.declared(requireNonNullElse(written(in, options.get("MULTIRANGE_TYPE_NAME")), usual), Kind.TYPE);
        Name collation = resolved(in, Kind.COLLATION, options.get("COLLATION"));
        TypeRef base = TypeReader.read(in, subtype).withoutModifier();
        Name operatorClass = resolved(in, Kind.OPERATOR_CLASS, options.get("SUBTYPE_OPCLASS"));
        Name difference = written(in, options.get("SUBTYPE_DIFF"));
        if (difference != null && in.settings().findsBuiltInBefore(difference, in.resolve(Kind.ROUTINE, difference))) {
            in.emit(
                    Instruction.Phase.DEFINITIONS,
                    in.source().whole(),
                    draft -> preferBuiltIn(draft, name, difference));
        }
        // A built-in type's default class is named after it. These two types take the class of another.
        String stored = BuiltInTypes.stored(base.name().name());
        Name usualClass =
                Name.bare((stored.equals("varchar") ? "text" : stored.equals("cidr") ? "inet" : stored) + "_ops");
        return new RangeType(
                name,
                base,
                base.name().schema().isEmpty() && usualClass.equals(operatorClass) ? null : operatorClass,
                Name.bare("default").equals(collation) ? null : collation,
                resolved(in, Kind.ROUTINE, options.get("CANONICAL")),
                resolved(in, Kind.ROUTINE, options.get("SUBTYPE_DIFF")),
                multirange.equals(usual) ? null : multirange);
    }

    /** A function of the files does not hide a built-in one that takes the subtype. */
    private static void preferBuiltIn(SchemaDraft draft, Name name, Name difference) {
        if (draft.find(ObjectId.of(Kind.TYPE, name)) instanceof RangeType range
                && draft.outside()
                        .builtInSignatures(Kind.ROUTINE, difference.name())
                        .contains(List.of(range.subtype(), range.subtype()))) {
            draft.replace(new RangeType(
                    name,
                    range.subtype(),
                    range.operatorClass(),
                    range.collation(),
                    range.canonical(),
                    difference,
                    range.multirange()));
        }
    }

    private static @Nullable Name resolved(StatementScope in, Kind kind, @Nullable TypeNameContext node) {
        Name name = written(in, node);
        return name == null ? null : in.resolve(kind, name);
    }

    private static @Nullable Name written(StatementScope in, @Nullable TypeNameContext node) {
        if (node == null) {
            return null;
        }
        return node.qualifiedName() != null
                ? in.written(node.qualifiedName())
                : Name.bare(in.source().value(node));
    }
}
