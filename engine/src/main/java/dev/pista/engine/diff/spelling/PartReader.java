package dev.pista.engine.diff.spelling;

import dev.pista.engine.diff.spelling.Part.Bracket;
import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Collate;
import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.ObjectConstant;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Symbol;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.BuiltInTypes;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.QualifiedName;
import dev.pista.engine.text.syntax.Syntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Lays a syntax tree out as parts, with the names of objects resolved. They can stand inside a probe without closing it. */
final class PartReader {
    private static final Set<String> SEQUENCE_FUNCTIONS = Set.of("nextval", "currval", "setval");
    private static final TypeRef REGCLASS = TypeRef.builtIn("regclass");

    private final Syntax syntax;
    private final Names names;
    private final Deque<List<Part>> outerLevels = new ArrayDeque<>();
    private List<Part> parts = new ArrayList<>();

    private PartReader(Syntax syntax, Names names) {
        this.syntax = syntax;
        this.names = names;
    }

    /** Empty if the text is malformed. */
    static Optional<List<Part>> read(Expression text, Names names) {
        Syntax syntax = names.declared() ? text.syntax() : text.syntaxOnce();
        return syntax.problem().isPresent() ? Optional.empty() : Optional.of(read(syntax, syntax.root(), names));
    }

    static List<Part> read(Syntax syntax, Node node, Names names) {
        PartReader reader = new PartReader(syntax, names);
        reader.node(node, false);
        return reader.parts;
    }

    /** The tokens of a text that is not malformed, with nothing recognised. */
    static List<Part> tokens(Syntax syntax, Names names) {
        return read(syntax, new Node.Opaque(syntax.root().tokens(), List.of()), names);
    }

    /** The name that a {@code regclass} constant holds. */
    static Optional<Name> nameIn(String constant) {
        return QualifiedName.in(constant).map(Name::of);
    }

    private void node(Node node, boolean inFrom) {
        List<Token> tokens = node.tokens();
        if (node instanceof Node.Relation relation) {
            relation(relation);
        } else if (node instanceof Node.Cast cast && (!cast.isTypedConstant() || isKnown(cast.type()))) {
            cast(cast);
        } else if (node instanceof Node.Collate collate) {
            node(collate.value(), false);
            parts.add(new Collate(names.collation(Name.of(collate.collation()))));
        } else if (node instanceof Node.Call call) {
            call(call, inFrom);
        } else if (node instanceof Node.Statement statement
                && statement.command().equals("table")) {
            parts.addAll(List.of(Word.keyword("select"), new Symbol("*"), Word.keyword("from")));
            within(node, 1, tokens.size());
        } else if (node instanceof Node.Operation && (node.is("case") || node.is("case else"))) {
            parts.add(new Group(Bracket.CASE, apart(() -> within(node, 1, tokens.size() - 1))));
        } else {
            within(node, 0, tokens.size());
        }
    }

    /** Reads a stretch of a node's tokens, with the children that stand there. */
    private void within(Node node, int from, int to) {
        List<Token> tokens = node.tokens();
        int at = from;
        for (Node child : node.children()) {
            int start = child.start();
            while (at < to && tokens.get(at).start() < start) {
                token(tokens.get(at++));
            }
            if (at < to && tokens.get(at).start() == start) {
                node(child, node instanceof Node.Derived);
                at += child.tokens().size();
            }
        }
        while (at < to) {
            token(tokens.get(at++));
        }
    }

    private void token(Token token) {
        if (token.is("(") || token.is("[")) {
            outerLevels.push(parts);
            parts = new ArrayList<>();
        } else if (token.is(")") || token.is("]")) {
            Part group = new Group(token.is(")") ? Bracket.ROUND : Bracket.SQUARE, parts);
            parts = outerLevels.pop();
            parts.add(group);
        } else {
            parts.add(
                    switch (token.type()) {
                        case WORD -> Word.keyword(token.value());
                        case QUOTED_NAME -> Word.name(token.value());
                        case STRING -> new Text(token.value());
                        case SYMBOL -> new Symbol(token.is("!=") ? "<>" : token.value());
                        // The server ends a bit string at its first quote, so only its digits are kept.
                        case BIT_STRING ->
                            new Verbatim(token.value().charAt(0) + "'"
                                    + token.value().substring(1).replaceAll("\\W", "") + "'");
                        case NUMBER, PARAMETER, INVALID -> new Verbatim(token.value());
                    });
            if (token.type() == Token.Type.STRING
                    && syntax.text(new Node.Constant(List.of(token))).regionMatches(true, 0, "n", 0, 1)) {
                parts.add(new Cast(TypeRef.builtIn("character")));
            }
        }
    }

    private void relation(Node.Relation relation) {
        Name written = Name.of(relation.name());
        ObjectId id = names.find(written, Kind.TABLE, Kind.VIEW);
        Node.Alias alias = relation.alias();
        parts.add(new Relation(
                id == null ? written : id.qualifiedName(),
                id != null,
                !written.schema().isEmpty(),
                relation.only(),
                alias == null ? null : alias.name()));
        if (alias != null) {
            alias.tokens().stream().dropWhile(token -> !token.is("(")).forEach(this::token);
        }
    }

    private void cast(Node.Cast cast) {
        if (cast.start() < cast.value().start()) {
            List<Part> value = apart(() -> node(cast.value(), false));
            parts.add(value.size() == 1 && value.get(0) instanceof Text ? value.get(0) : Group.round(value));
        } else {
            node(cast.value(), false);
        }
        TypeRef type = BuiltInTypes.read(cast.type(), names::type);
        Optional<Part> constant =
                type.equals(REGCLASS) && last(1) instanceof Text name ? objectConstant(name) : Optional.empty();
        if (constant.isPresent()) {
            parts.set(parts.size() - 1, constant.get());
        } else if (last(1).is("*") && last(2).is(".") && names.find(type.name(), Kind.TABLE, Kind.VIEW) != null) {
            // The server prints a whole row in a select list as c.*::customer.
            parts.subList(parts.size() - 2, parts.size()).clear();
        } else {
            parts.add(new Cast(type));
        }
    }

    /** In syntax that the tree does not know, a keyword before a string looks like a type. */
    private boolean isKnown(Node.Type type) {
        QualifiedName written = type.written();
        return written == null
                || TypeNames.isBuiltIn(BuiltInTypes.read(type, name -> name))
                || names.find(Name.of(written), Kind.TYPE) != null;
    }

    private void call(Node.Call call, boolean inFrom) {
        List<Part> all = apart(() -> within(call, 0, call.tokens().size()));
        int open = 2 * call.name().parts().size() - 1;
        List<Part> arguments = all.get(open).inside();
        Name routine = call.name().isKeyword() ? null : names.routine(Name.of(call.name()));
        if (routine != null) {
            parts.add(new Call(routine, open > 1, inFrom, arguments));
        } else if (SEQUENCE_FUNCTIONS.contains(call.name().name())
                && Parts.at(arguments, 0) instanceof Text name
                && (arguments.size() == 1 || arguments.get(1).is(","))) {
            objectConstant(name).ifPresent(constant -> arguments.set(0, constant));
        }
        parts.addAll(Parts.from(all, routine != null ? open + 1 : 0));
    }

    private Optional<Part> objectConstant(Text text) {
        return nameIn(text.value())
                .map(written -> names.find(written, Kind.SEQUENCE, Kind.TABLE, Kind.VIEW, Kind.INDEX))
                .map(ObjectConstant::new);
    }

    /** The parts that the reader adds, kept apart from those before them. */
    private List<Part> apart(Runnable reader) {
        List<Part> before = parts;
        parts = new ArrayList<>();
        reader.run();
        List<Part> read = parts;
        parts = before;
        return read;
    }

    private Part last(int offset) {
        return Parts.at(parts, parts.size() - offset);
    }
}
