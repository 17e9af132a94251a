package dev.pista.engine.source.read;

import dev.pista.engine.schema.BuiltInTypes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.CollateContext;
import dev.pista.engine.text.grammar.SqlParser.KeywordTypeContext;
import dev.pista.engine.text.grammar.SqlParser.ModifiersContext;
import dev.pista.engine.text.grammar.SqlParser.QualifiedNameContext;
import dev.pista.engine.text.grammar.SqlParser.TypeNameContext;
import dev.pista.engine.text.grammar.SqlParser.WordContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Reads a type as the catalog would print it. */
final class TypeReader {
    private static final int LARGEST_REAL_PRECISION = 24;
    private static final int LARGEST_TIME_PRECISION = 6;
    private static final List<String> GEOMETRIES = List.of(
            "Geometry",
            "Point",
            "LineString",
            "Polygon",
            "MultiPoint",
            "MultiLineString",
            "MultiPolygon",
            "GeometryCollection",
            "CircularString",
            "CompoundCurve",
            "CurvePolygon",
            "MultiCurve",
            "MultiSurface",
            "PolyhedralSurface",
            "Triangle",
            "Tin");

    private TypeReader() {}

    static TypeRef read(StatementScope in, TypeNameContext node) {
        ParserRuleContext base = (ParserRuleContext) node.getChild(0);
        ModifiersContext modifiers = node.modifiers();
        boolean array = Source.to(node) > Source.to(modifiers != null ? modifiers : base);
        if (base instanceof KeywordTypeContext keyword) {
            return keywordType(in.source(), keyword, array);
        }
        Name written = in.written((QualifiedNameContext) base);
        boolean isKeyword = written.schema().isEmpty() && Source.first(base) != SqlParser.QUOTED_NAME;
        if (isKeyword && written.name().equals("float") && modifiers != null) {
            boolean small = numbers(in.source(), modifiers).get(0) <= LARGEST_REAL_PRECISION;
            return new TypeRef(Name.bare(small ? "real" : "double precision"), "", array);
        }
        if (written.schema().isEmpty() || written.schema().equals("pg_catalog")) {
            String name = isKeyword ? BuiltInTypes.unalias(written.name()) : written.name();
            boolean arrayName = name.startsWith("_");
            String builtIn = BuiltInTypes.printed(arrayName ? name.substring(1) : name);
            if (builtIn != null) {
                return new TypeRef(Name.bare(builtIn), modifier(in.source(), builtIn, modifiers), array || arrayName);
            }
        }
        Name element = in.arrayElement(written);
        Name name = element != null ? element : in.resolve(Kind.TYPE, written);
        return new TypeRef(name, customModifier(in.source(), name.name(), modifiers), array || element != null);
    }

    /** The integer type behind {@code serial} and its kin; null for any other type. */
    static @Nullable TypeRef serial(StatementScope in, TypeNameContext node) {
        String integer = Source.to(node) - Source.from(node) == 1
                ? BuiltInTypes.serial(in.source().value(node))
                : null;
        return integer == null ? null : TypeRef.builtIn(integer);
    }

    /** Null where the clause is absent or names the type's own collation. */
    static @Nullable Name collation(StatementScope in, @Nullable CollateContext node, TypeRef type) {
        Name name = node == null ? null : in.resolve(Kind.COLLATION, node.qualifiedName());
        return Name.bare(type.element().isBuiltIn("name") ? "C" : "default").equals(name) ? null : name;
    }

    private static TypeRef keywordType(Source source, KeywordTypeContext node, boolean array) {
        String varying = node.VARYING() != null ? " varying" : "";
        String name = switch (Source.first(node)) {
            case SqlParser.DOUBLE -> "double precision";
            case SqlParser.INTERVAL -> "interval";
            case SqlParser.BIT -> "bit" + varying;
            case SqlParser.TIME, SqlParser.TIMESTAMP ->
                source.token(Source.from(node)).value() + (node.WITH() != null ? " with" : " without") + " time zone";
            default -> "character" + varying;
        };
        String modifier = modifier(source, name, node.modifiers());
        if (node.intervalFields() != null) {
            modifier = " " + source.keywords(node.intervalFields()).toLowerCase(Locale.ROOT) + modifier;
        } else if (modifier.isEmpty() && (name.equals("character") || name.equals("bit"))) {
            modifier = "(1)";
        }
        return new TypeRef(Name.bare(name), modifier, array);
    }

    private static String modifier(Source source, String type, @Nullable ModifiersContext node) {
        if (node == null) {
            return "";
        }
        List<Long> numbers = numbers(source, node);
        boolean isTime = type.startsWith("time") || type.equals("interval");
        if (type.equals("numeric") && numbers.size() <= 2) {
            return "(" + numbers.get(0) + "," + (numbers.size() == 2 ? numbers.get(1) : 0) + ")";
        } else if (numbers.size() == 1 && (isTime || type.startsWith("character") || type.startsWith("bit"))) {
            return "(" + (isTime ? Math.min(numbers.get(0), LARGEST_TIME_PRECISION) : numbers.get(0)) + ")";
        }
        throw source.mistake(node, "type " + type + " does not take this modifier");
    }

    private static List<Long> numbers(Source source, ModifiersContext node) {
        List<Long> numbers = new ArrayList<>();
        for (WordContext word : node.word()) {
            if (word.signedNumber() == null) {
                throw source.mistake(word, "the modifier of this type must be a number");
            }
            numbers.add(source.integer(word.signedNumber()));
        }
        return numbers;
    }

    private static String customModifier(Source source, String type, @Nullable ModifiersContext node) {
        if (node == null) {
            return "";
        }
        List<String> items = new ArrayList<>();
        node.word().forEach(word -> items.add(source.text(Source.from(word), Source.to(word))));
        if (type.equals("geometry") || type.equals("geography")) {
            spellLikePostgis(type, source.value(node.word(0)), items);
        }
        return "(" + String.join(",", items) + ")";
    }

    /** PostGIS prints the kind of shape in its own case, and the reference system whenever there is one. */
    private static void spellLikePostgis(String type, String shape, List<String> items) {
        for (String geometry : GEOMETRIES) {
            for (String dimensions : List.of("", "Z", "M", "ZM")) {
                if (shape.equalsIgnoreCase(geometry + dimensions)) {
                    items.set(0, geometry + dimensions);
                }
            }
        }
        items.remove("0");
        if (type.equals("geography") && items.size() == 1) {
            items.add("4326");
        }
    }
}
