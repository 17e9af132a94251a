package dev.pista.engine.source.read;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;

/** Reads foreign servers and their wrappers. */
final class ForeignDefinitions {
    private final DefinitionNames names;

    ForeignDefinitions(DefinitionStatement statement) {
        names = new DefinitionNames(statement);
    }

    Definition create(Phrase phrase) {
        ObjectId id = id(phrase);
        Attributes attributes = new Attributes();
        readClauses(phrase, attributes);
        Definition definition = attributes.of(id);
        if (id.kind() == Kind.SERVER && definition.attributes().get("wrapper") == null) {
            throw phrase.error("expected FOREIGN DATA WRAPPER");
        }
        return definition;
    }

    void alter(Phrase phrase) {
        names.alter(id(phrase), (before, attributes) -> readClauses(phrase, attributes));
    }

    private static ObjectId id(Phrase phrase) {
        boolean server = phrase.accept("server");
        if (!server) {
            phrase.expect("foreign", "data", "wrapper");
        }
        phrase.accept("if", "not", "exists");
        return ObjectId.global(server ? Kind.SERVER : Kind.FOREIGN_DATA_WRAPPER, phrase.identifier());
    }

    private void readClauses(Phrase phrase, Attributes attributes) {
        while (!phrase.isEmpty()) {
            Phrase start = phrase.copy();
            if (phrase.accept("foreign", "data", "wrapper")) {
                attributes.name("wrapper", Name.bare(phrase.identifier()));
                continue;
            }
            boolean none = phrase.accept("no");
            String clause = phrase.identifier();
            switch (clause) {
                case "type", "version" -> attributes.text(clause, phrase.accept("null") ? null : phrase.string());
                case "handler", "validator" -> attributes.name(clause, none ? null : names.of(Kind.ROUTINE, phrase));
                case "options" -> phrase.parenthesized().items().forEach(option -> readOption(option, attributes));
                default -> throw start.error("unexpected " + clause);
            }
        }
    }

    /** Reads {@code [ADD | SET] name 'value'} or {@code DROP name}. An option may itself be called {@code add}. */
    private static void readOption(Phrase option, Attributes attributes) {
        String first = option.identifier();
        boolean verb = option.startsWithName();
        String name = Attributes.OPTION + (verb ? option.identifier() : first);
        attributes.text(name, verb && first.equals("drop") ? null : option.string());
        option.expectEnd();
    }
}
