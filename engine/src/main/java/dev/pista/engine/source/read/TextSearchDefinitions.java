package dev.pista.engine.source.read;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.text.Tokens;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the parsers, templates, dictionaries and configurations of text search. */
final class TextSearchDefinitions {
    private final DefinitionStatement statement;
    private final DefinitionNames names;

    TextSearchDefinitions(DefinitionStatement statement) {
        this.statement = statement;
        names = new DefinitionNames(statement);
    }

    Definition create(Phrase phrase) {
        Kind kind = kind(phrase);
        ObjectId id = names.declared(kind, phrase);
        DefinitionSettings settings = new DefinitionSettings(phrase.parenthesized());
        Attributes attributes = switch (kind) {
            case TEXT_SEARCH_PARSER -> functions(settings, List.of("start", "gettoken", "end", "lextypes"), "headline");
            case TEXT_SEARCH_TEMPLATE -> functions(settings, List.of("lexize"), "init");
            case TEXT_SEARCH_DICTIONARY ->
                new Attributes()
                        .name("template", names.of(Kind.TEXT_SEARCH_TEMPLATE, settings.require("template")))
                        .dictionaryOptions(options(null, settings));
            default ->
                settings.take("copy")
                        .map(this::copy)
                        .orElseGet(() -> new Attributes()
                                .name("parser", names.of(Kind.TEXT_SEARCH_PARSER, settings.require("parser"))));
        };
        settings.expectAllTaken();
        return attributes.of(id);
    }

    /** All is created before anything is altered, but a copy must get the mappings that its source has by then. */
    void copyAgain() {
        Phrase phrase = new Phrase(statement);
        phrase.expect("create", "text", "search", "configuration");
        ObjectId id = names.declared(Kind.TEXT_SEARCH_CONFIGURATION, phrase);
        if (statement.find(id) != null) {
            new DefinitionSettings(phrase.parenthesized())
                    .take("copy")
                    .map(source -> statement.find(ObjectId.of(id.kind(), names.of(id.kind(), source))))
                    .ifPresent(source -> statement.replace(new Attributes((Definition) source).of(id)));
        }
    }

    void alter(Phrase phrase) {
        Kind kind = kind(phrase);
        names.alter(ObjectId.of(kind, names.of(kind, phrase)), (before, attributes) -> {
            if (kind == Kind.TEXT_SEARCH_DICTIONARY) {
                attributes.dictionaryOptions(
                        options(before.attributes().get("options"), new DefinitionSettings(phrase.parenthesized())));
            } else {
                changeMappings(phrase, before, attributes);
            }
            phrase.expectEnd();
        });
    }

    private static Kind kind(Phrase phrase) {
        if (phrase.accept("parser")) {
            return Kind.TEXT_SEARCH_PARSER;
        } else if (phrase.accept("template")) {
            return Kind.TEXT_SEARCH_TEMPLATE;
        } else if (phrase.accept("dictionary")) {
            return Kind.TEXT_SEARCH_DICTIONARY;
        }
        phrase.expect("configuration");
        return Kind.TEXT_SEARCH_CONFIGURATION;
    }

    private Attributes functions(DefinitionSettings settings, List<String> required, String optional) {
        Attributes attributes = new Attributes();
        required.forEach(name -> attributes.name(name, names.of(Kind.ROUTINE, settings.require(name))));
        settings.take(optional).ifPresent(value -> attributes.name(optional, names.of(Kind.ROUTINE, value)));
        return attributes;
    }

    /** Takes the remaining settings. As in the server, one that is set again moves to the end, and one without a value goes. */
    private static Map<String, String> options(@Nullable String earlier, DefinitionSettings settings) {
        Map<String, String> options = Attributes.readDictionaryOptions(earlier);
        settings.rest().forEach((name, value) -> {
            options.remove(name);
            if (!value.isEmpty()) {
                options.put(name, value.startsWithNumber() ? value.value() : literal(value.value()));
            }
        });
        settings.rest().clear();
        return options;
    }

    private Attributes copy(Phrase phrase) {
        Phrase start = phrase.copy();
        Name source = names.of(Kind.TEXT_SEARCH_CONFIGURATION, phrase);
        if (statement.find(ObjectId.of(Kind.TEXT_SEARCH_CONFIGURATION, source)) instanceof Definition declared) {
            return new Attributes(declared);
        }
        Surroundings database = statement.surroundings();
        if (database == null) {
            // Only a database knows the mappings. Two sets of files can still be compared by what they copy.
            return new Attributes().name("copy", source);
        }
        Definition stored = database.textSearchConfiguration(source);
        if (stored == null) {
            throw start.error("text search configuration " + source + " does not exist");
        }
        return new Attributes(stored);
    }

    private void changeMappings(Phrase phrase, Definition before, Attributes attributes) {
        if (phrase.accept("drop", "mapping")) {
            phrase.accept("if", "exists");
            tokenTypes(phrase).forEach(type -> attributes.mapping(type, List.of()));
            return;
        }
        if (!phrase.accept("add", "mapping")) {
            phrase.expect("alter", "mapping");
        }
        List<String> types = phrase.startsWith("replace") ? List.of() : tokenTypes(phrase);
        if (phrase.accept("replace")) {
            replace(phrase, types, before, attributes);
        } else {
            phrase.expect("with");
            List<Name> dictionaries = phrase.items().stream()
                    .map(item -> names.of(Kind.TEXT_SEARCH_DICTIONARY, item))
                    .toList();
            types.forEach(type -> attributes.mapping(type, dictionaries));
        }
    }

    /** No types of token means all. */
    private void replace(Phrase phrase, List<String> types, Definition before, Attributes attributes) {
        String old = names.of(Kind.TEXT_SEARCH_DICTIONARY, phrase).sql();
        phrase.expect("with");
        String replacement = names.of(Kind.TEXT_SEARCH_DICTIONARY, phrase).sql();
        before.attributes().values().forEach((attribute, list) -> {
            if (attribute.startsWith(Attributes.MAPPING)
                    && (types.isEmpty() || types.contains(attribute.substring(Attributes.MAPPING.length())))) {
                attributes.put(
                        attribute,
                        Tokens.split(Tokens.of(list), ",").stream()
                                .map(name -> list.substring(
                                        name.get(0).start(),
                                        name.get(name.size() - 1).end()))
                                .map(name -> name.equals(old) ? replacement : name)
                                .collect(joining(", ")));
            }
        });
    }

    private static List<String> tokenTypes(Phrase phrase) {
        phrase.expect("for");
        return phrase.until("with", "replace").items().stream()
                .map(Phrase::identifier)
                .toList();
    }
}
