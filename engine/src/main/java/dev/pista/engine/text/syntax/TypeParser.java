package dev.pista.engine.text.syntax;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node.Cast;
import dev.pista.engine.text.syntax.Node.Constant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the name of a type. */
final class TypeParser {

    private static final Set<String> TIMES = Set.of("time", "timetz", "timestamp", "timestamptz");
    private static final Set<String> INTERVAL_FIELDS = Set.of("year", "month", "day", "hour", "minute", "second");

    private final Cursor in;
    private String modifier = "";

    private TypeParser(Cursor in) {
        this.in = in;
    }

    /** Null, with nothing read, unless a name comes next. */
    static Node.@Nullable Type read(Cursor in) {
        return in.peek(0).isName() ? new TypeParser(in).type() : null;
    }

    /** A constant such as {@code date '2020-01-01'} or {@code interval '3' day}; null, with nothing read, if none comes. */
    static @Nullable Node typedConstant(Cursor in) {
        int start = in.at;
        // Most names are columns, and what follows them shows it at once.
        Token next = in.peek(1);
        boolean mayGoOn = next.type() != Token.Type.SYMBOL || next.is("(") || next.is(".");
        Node.Type type = mayGoOn && in.isName(0) ? read(in) : null;
        if (type == null || type.array() || in.peek(0).type() != Token.Type.STRING) {
            in.at = start;
            return null;
        }
        in.skip();
        Node value = new Constant(in.since(in.at - 1));
        if (type.written() == null
                && type.name().equals("interval")
                && type.modifier().isEmpty()) {
            TypeParser fields = new TypeParser(in);
            fields.intervalFields(false);
            type = new Node.Type(type.tokens(), null, type.name(), fields.stored("interval"), false);
        }
        return new Cast(in.since(start), value, type);
    }

    private Node.Type type() {
        int start = in.at;
        QualifiedName written = null;
        String name = in.peek(1).is(".") ? null : keywordType(in.word(0));
        if (name == null) {
            in.at = start;
            written = in.name();
            name = written.name();
            readModifier();
        }
        boolean array = in.take("array");
        while (in.is("[")) {
            array = true;
            in.skip();
        }
        boolean builtIn = written == null
                || written.qualifier().isEmpty()
                || written.qualifier().equals("pg_catalog");
        return new Node.Type(in.since(start), written, name, builtIn ? stored(name) : modifier, array);
    }

    private @Nullable String keywordType(String word) {
        in.skip();
        return switch (word) {
            case "double" -> in.take("precision") ? "float8" : null;
            case "float" -> {
                boolean small = readModifier().matches("\\((1?\\d|2[0-4])\\)");
                modifier = "";
                yield small ? "float4" : "float8";
            }
            case "national" -> in.take("character") || in.take("char") ? withLength("bpchar", "varchar") : null;
            case "char", "character", "nchar" -> withLength("bpchar", "varchar");
            case "bit" -> withLength("bit", "varbit");
            case "time", "timestamp" -> {
                readModifier();
                in.take("without", "time", "zone");
                yield in.take("with", "time", "zone") ? word + "tz" : word;
            }
            case "interval" -> intervalFields(true);
            default -> {
                String name = Keywords.typeName(word);
                if (name != null) {
                    readModifier();
                }
                yield name;
            }
        };
    }

    /** Without a length these mean a length of one, except in front of a constant. */
    private String withLength(String fixed, String varying) {
        boolean varies = in.take("varying");
        if (readModifier().isEmpty() && !varies && in.peek(0).type() != Token.Type.STRING) {
            modifier = "(1)";
        }
        return varies ? varying : fixed;
    }

    private String intervalFields(boolean precisionAlone) {
        String fields = INTERVAL_FIELDS.contains(in.word(0)) ? " " + in.skip().value() : "";
        if (!fields.isEmpty() && INTERVAL_FIELDS.contains(in.word(1)) && in.take("to")) {
            fields += " to " + in.skip().value();
        }
        modifier = fields + (precisionAlone || !fields.isEmpty() ? readModifier() : "");
        return "interval";
    }

    private String readModifier() {
        if (!in.is("(")) {
            modifier = "";
            return modifier;
        }
        int length = in.length(0);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < length; i++) {
            Token token = in.peek(i);
            if (token.type() == Token.Type.SYMBOL && i > 0 && i < length - 1 && !token.is(",") && !token.is("-")) {
                return "";
            }
            text.append(
                    token.isName()
                            ? quote(token.value())
                            : token.type() == Token.Type.STRING ? literal(token.value()) : token.value());
        }
        in.at += length;
        modifier = text.toString();
        return modifier;
    }

    /** The server spells out a scale of 0, and keeps no more than microseconds. */
    private String stored(String name) {
        if (modifier.isEmpty()) {
            return modifier;
        } else if (name.equals("numeric")) {
            return modifier.replaceFirst("^\\((\\d+)\\)$", "($1,0)");
        }
        boolean temporal = name.equals("interval") || TIMES.contains(name);
        return temporal ? modifier.replaceFirst("\\(([7-9]|\\d\\d+)\\)", "(6)") : modifier;
    }
}
