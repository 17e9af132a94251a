package dev.pista.engine.explain;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.model.Name;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.text.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the type that a constant or a cast gives an expression. */
final class CastChain {
    private static final Map<String, String> KEYWORD_ALIASES = Map.of(
            "int", "integer",
            "dec", "numeric",
            "decimal", "numeric",
            "float", "double precision",
            "char", "character",
            "char varying", "character varying",
            "time", "time without time zone",
            "timestamp", "timestamp without time zone");

    private final Picture picture;
    private final List<String> searchPath;

    CastChain(Picture picture, List<String> searchPath) {
        this.picture = picture;
        this.searchPath = searchPath;
    }

    /** The type of a constant, or of an expression that ends in a cast. A bare string counts as text, which PostgreSQL prefers. */
    Optional<TypeUse> typeOf(List<Token> expression) {
        List<List<Token>> parts = Phrases.split(Phrases.unwrapped(expression), "::");
        List<Token> last = parts.get(parts.size() - 1);
        if (parts.size() > 1) {
            return isTypeName(last) ? Optional.of(type(last)) : Optional.empty();
        }
        return Optional.ofNullable(Conditions.constant(last))
                .filter(constant -> last.size() == 1)
                .map(constant -> switch (last.get(0).type()) {
                    case NUMBER -> constant.matches("\\d+") ? "integer" : "numeric";
                    case STRING -> "text";
                    default -> "boolean";
                })
                .map(name -> picture.types.use(TypeRef.builtIn(name)));
    }

    private static boolean isTypeName(List<Token> tokens) {
        return !tokens.isEmpty() && Phrases.endOfType(tokens, 0) == tokens.size();
    }

    private TypeUse type(List<Token> tokens) {
        List<String> words =
                tokens.stream().filter(Token::isName).map(Token::value).toList();
        int open = Phrases.find(tokens, token -> token.is("("));
        String modifier = open < 0
                ? ""
                : tokens.subList(open, Phrases.closing(tokens, open) + 1).stream()
                        .map(Token::value)
                        .collect(joining());
        boolean array = tokens.stream().anyMatch(token -> token.is("["));
        if (tokens.get(0).is("interval")) {
            String fields = words.stream().skip(1).map(word -> " " + word).collect(joining());
            return picture.types.use(new TypeRef(Name.bare("interval"), fields + modifier, array));
        }
        boolean lengthOfOne = modifier.isEmpty()
                && words.size() == 1
                && Stream.of("char", "character", "bit").anyMatch(tokens.get(0)::is);
        Name name = Phrases.isAt(tokens, 1, ".") && !words.get(0).equals("pg_catalog")
                ? new Name(words.get(0), words.get(1))
                : resolve(String.join(" ", Phrases.isAt(tokens, 1, ".") ? words.subList(1, words.size()) : words));
        return picture.types.use(new TypeRef(name, lengthOfOne ? "(1)" : modifier, array));
    }

    private Name resolve(String spelt) {
        String name = KEYWORD_ALIASES.getOrDefault(spelt, spelt);
        Name builtIn = picture.server.types().builtIn(name);
        if (builtIn != null) {
            return builtIn;
        }
        return Stream.concat(Stream.of(""), searchPath.stream())
                .map(schema -> new Name(schema, name))
                .filter(picture.types::has)
                .findFirst()
                .orElse(Name.bare(name));
    }
}
