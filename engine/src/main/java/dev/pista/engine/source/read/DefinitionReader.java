package dev.pista.engine.source.read;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Firing;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import java.util.List;

/** Reads the statements about the kinds that share the shape of a {@link Definition}, to the attributes that a catalog gives. */
final class DefinitionReader {
    private DefinitionReader() {}

    static void read(DefinitionStatement statement) {
        Phrase phrase = new Phrase(statement);
        if (phrase.accept("create")) {
            phrase.accept("or", "replace");
            Definition definition = create(statement, phrase);
            phrase.expectEnd();
            statement.declare(definition);
        } else {
            phrase.expect("alter");
            alter(statement, phrase);
        }
    }

    private static Definition create(DefinitionStatement statement, Phrase phrase) {
        if (phrase.accept("aggregate")) {
            return new AggregateDefinitions(statement).create(phrase);
        } else if (phrase.accept("operator", "class")) {
            return new OperatorClassDefinitions(statement).createClass(phrase);
        } else if (phrase.accept("operator", "family")) {
            return new OperatorClassDefinitions(statement).createFamily(phrase);
        } else if (phrase.accept("operator")) {
            return new OperatorDefinitions(statement).create(phrase);
        } else if (phrase.accept("cast")) {
            return cast(new DefinitionNames(statement), phrase);
        } else if (phrase.accept("collation")) {
            return new CollationDefinitions(statement).create(phrase);
        } else if (phrase.accept("text", "search")) {
            return new TextSearchDefinitions(statement).create(phrase);
        } else if (phrase.accept("event", "trigger")) {
            return eventTrigger(new DefinitionNames(statement), phrase);
        }
        return new ForeignDefinitions(statement).create(phrase);
    }

    private static void alter(DefinitionStatement statement, Phrase phrase) {
        if (phrase.accept("operator", "family")) {
            new OperatorClassDefinitions(statement).alterFamily(phrase);
        } else if (phrase.startsWith("operator") && !phrase.startsWith("operator", "class")) {
            phrase.expect("operator");
            new OperatorDefinitions(statement).alter(phrase);
        } else if (phrase.accept("text", "search")) {
            new TextSearchDefinitions(statement).alter(phrase);
        } else if (phrase.accept("event", "trigger")) {
            new DefinitionNames(statement)
                    .alter(
                            ObjectId.global(Kind.EVENT_TRIGGER, phrase.identifier()),
                            (before, attributes) -> attributes.unless(
                                    Firing.ENABLED.sql(),
                                    "firing",
                                    firing(phrase).sql()));
        } else if (phrase.startsWith("server") || phrase.startsWith("foreign")) {
            new ForeignDefinitions(statement).alter(phrase);
        } else {
            statement.unsupported();
        }
    }

    private static Definition cast(DefinitionNames names, Phrase phrase) {
        Phrase types = phrase.parenthesized();
        TypeRef source = types.until("as").type();
        types.expect("as");
        ObjectId id = new ObjectId(Kind.CAST, "", "", "", List.of(source, types.type()));
        Attributes attributes = new Attributes();
        if (phrase.accept("with", "function")) {
            attributes.put("function", names.signature(phrase).label());
        } else if (phrase.accept("with", "inout")) {
            attributes.flag("inout", true);
        } else {
            phrase.expect("without", "function");
        }
        return attributes
                .flag("assignment", phrase.accept("as", "assignment"))
                .flag("implicit", phrase.accept("as", "implicit"))
                .of(id);
    }

    private static Definition eventTrigger(DefinitionNames names, Phrase phrase) {
        ObjectId id = ObjectId.global(Kind.EVENT_TRIGGER, phrase.identifier());
        phrase.expect("on");
        Attributes attributes = new Attributes().put("event", quote(phrase.identifier()));
        if (phrase.accept("when")) {
            phrase.expect("tag", "in");
            attributes.tags(
                    phrase.parenthesized().items().stream().map(Phrase::string).toList());
        }
        if (!phrase.accept("execute", "procedure")) {
            phrase.expect("execute", "function");
        }
        attributes.name("function", names.function(phrase.name(), List.of()));
        phrase.parenthesized().expectEnd();
        return attributes.of(id);
    }

    private static Firing firing(Phrase phrase) {
        Firing firing = Firing.DISABLED;
        if (phrase.accept("enable", "replica")) {
            firing = Firing.REPLICA;
        } else if (phrase.accept("enable", "always")) {
            firing = Firing.ALWAYS;
        } else if (!phrase.accept("disable")) {
            phrase.expect("enable");
            firing = Firing.ENABLED;
        }
        phrase.expectEnd();
        return firing;
    }
}
