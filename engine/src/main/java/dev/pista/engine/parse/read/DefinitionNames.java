package dev.pista.engine.parse.read;

import dev.pista.engine.model.Attributes;
import dev.pista.engine.model.Definition;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Parameter;
import dev.pista.engine.model.Surroundings;
import dev.pista.engine.model.TypeRef;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds what the names in a definition stand for. A routine or operator is told from its namesakes by its arguments. */
final class DefinitionNames {
    private final DefinitionStatement statement;

    DefinitionNames(DefinitionStatement statement) {
        this.statement = statement;
    }

    static ObjectId operatorId(Name name, List<TypeRef> operands) {
        return new ObjectId(Kind.OPERATOR, name.schema(), "", name.name(), operands);
    }

    /** The id of what the statement creates. */
    ObjectId declared(Kind kind, Phrase phrase) {
        phrase.accept("if", "not", "exists");
        return ObjectId.of(kind, statement.declaredName(phrase.name()));
    }

    Name of(Kind kind, Phrase phrase) {
        return statement.resolve(kind, phrase.name());
    }

    /** A function that takes these arguments, if the files declare one, and otherwise any of that name. */
    Name function(Name written, List<TypeRef> arguments) {
        Name own = statement.declaredName(written);
        return statement.find(ObjectId.routine(own, arguments)) != null
                ? own
                : statement.resolve(Kind.ROUTINE, written);
    }

    /** Reads {@code name(arguments)}. The arguments may be left out for a function that has no namesake in the files. */
    ObjectId signature(Phrase phrase) {
        Phrase start = phrase.copy();
        Name written = phrase.name();
        if (phrase.startsWith("(")) {
            List<TypeRef> arguments =
                    Parameter.inputTypes(phrase.parenthesized().parameters());
            return ObjectId.routine(function(written, arguments), arguments);
        }
        Name name = statement.resolve(Kind.ROUTINE, written);
        List<ObjectId> namesakes = statement.overloads(name);
        if (namesakes.size() != 1) {
            throw start.error("give the argument types of function " + name);
        }
        return namesakes.get(0);
    }

    /** Nearly every symbol is built in for some types, so an operator on other types is looked for beside those. */
    Name operator(Name written, List<TypeRef> operands) {
        if (!written.schema().isEmpty()) {
            return statement.resolve(Kind.OPERATOR, written);
        }
        Name own = statement.declaredName(written);
        List<Name> nearby = operands.stream()
                .map(type -> type.name().sibling(written.name()))
                .filter(name -> !name.schema().isEmpty())
                .toList();
        Surroundings database = statement.surroundings();
        return Stream.concat(Stream.of(own), nearby.stream())
                .filter(name -> statement.find(operatorId(name, operands)) != null)
                .findFirst()
                .or(() -> nearby.stream()
                        .filter(name -> database != null && database.has(Kind.OPERATOR, name))
                        .findFirst())
                .orElseGet(() -> statement.resolve(Kind.OPERATOR, written));
    }

    /** Replaces a declared definition. Altering any other, such as a built-in one, is not supported. */
    void alter(ObjectId id, BiConsumer<Definition, Attributes> change) {
        if (statement.find(id) instanceof Definition definition) {
            Attributes attributes = new Attributes(definition);
            change.accept(definition, attributes);
            statement.replace(attributes.of(id));
        } else {
            statement.unsupported();
        }
    }
}
