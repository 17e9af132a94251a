package dev.pista.engine.source.read;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TypeRef;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads {@code CREATE OPERATOR} and {@code ALTER OPERATOR ... SET}. */
final class OperatorDefinitions {
    private static final List<String> LINKS = List.of("commutator", "negator");

    private final DefinitionStatement statement;
    private final DefinitionNames names;

    OperatorDefinitions(DefinitionStatement statement) {
        this.statement = statement;
        names = new DefinitionNames(statement);
    }

    Definition create(Phrase phrase) {
        Name name = statement.declaredName(phrase.operator());
        DefinitionSettings settings = new DefinitionSettings(phrase.parenthesized());
        List<TypeRef> operands = Stream.concat(
                        settings.take("leftarg").stream(), Stream.of(settings.require("rightarg")))
                .map(Phrase::type)
                .toList();
        ObjectId id = DefinitionNames.operatorId(name, operands);
        Attributes attributes = new Attributes()
                .name(
                        "function",
                        names.function(settings.require("function", "procedure").name(), operands))
                .flag(
                        "merges",
                        settings.take("sort1", "sort2", "ltcmp", "gtcmp").isPresent());
        LINKS.forEach(link -> adoptLink(id, link, attributes));
        set(id, settings, attributes);
        return attributes.of(id);
    }

    void alter(Phrase phrase) {
        Name written = phrase.operator();
        List<TypeRef> operands = phrase.parenthesized().items().stream()
                .filter(item -> !item.startsWith("none"))
                .map(Phrase::type)
                .toList();
        phrase.expect("set");
        DefinitionSettings settings = new DefinitionSettings(phrase.parenthesized());
        phrase.expectEnd();
        ObjectId id = DefinitionNames.operatorId(names.operator(written, operands), operands);
        names.alter(id, (before, attributes) -> set(id, settings, attributes));
    }

    private void set(ObjectId id, DefinitionSettings settings, Attributes attributes) {
        for (String estimator : List.of("restrict", "join")) {
            settings.take(estimator)
                    .ifPresent(value ->
                            attributes.name(estimator, value.accept("none") ? null : names.of(Kind.ROUTINE, value)));
        }
        for (String flag : List.of("hashes", "merges")) {
            if (settings.flag(flag, false)) {
                attributes.flag(flag, true);
            }
        }
        LINKS.forEach(link -> settings.take(link).ifPresent(value -> link(id, link, value.operator(), attributes)));
        settings.expectAllTaken();
    }

    /** Two operators are linked both ways, whichever of them names the other. */
    private void link(ObjectId id, String link, Name written, Attributes attributes) {
        List<TypeRef> operands = partnerOperands(id, link);
        Name partner = partner(id, written, operands);
        attributes.operator(link, partner);
        ObjectId partnerId = DefinitionNames.operatorId(partner, operands);
        if (!partnerId.equals(id)
                && statement.find(partnerId) instanceof Definition other
                && other.attributes().get(link) == null) {
            statement.replace(
                    new Attributes(other).operator(link, id.qualifiedName()).of(partnerId));
        }
    }

    /** One that does not exist yet is expected where the operator itself goes. */
    private Name partner(ObjectId id, Name written, List<TypeRef> operands) {
        Name own = statement.declaredName(written);
        if (DefinitionNames.operatorId(own, operands).equals(id)) {
            return own;
        }
        Name found = names.operator(written, operands);
        boolean ownTypes =
                operands.stream().anyMatch(type -> !type.name().schema().isEmpty());
        return written.schema().isEmpty() && found.schema().isEmpty() && ownTypes ? own : found;
    }

    /** Finds an earlier operator that named this one, perhaps by a bare name that seemed to be built in. */
    private void adoptLink(ObjectId id, String link, Attributes attributes) {
        List<TypeRef> operands = partnerOperands(id, link);
        Set<String> mentions = Stream.of(id.qualifiedName(), Name.bare(id.name()))
                .map(Attributes::operatorReference)
                .collect(Collectors.toSet());
        for (SchemaObject object : List.copyOf(statement.objects())) {
            if (object instanceof Definition other
                    && other.id().kind() == Kind.OPERATOR
                    && other.id().arguments().equals(operands)
                    && mentions.contains(other.attributes().get(link))) {
                attributes.operator(link, other.id().qualifiedName());
                statement.replace(
                        new Attributes(other).operator(link, id.qualifiedName()).of(other.id()));
            }
        }
    }

    private static List<TypeRef> partnerOperands(ObjectId id, String link) {
        List<TypeRef> operands = id.arguments();
        return link.equals("commutator") && operands.size() == 2 ? List.of(operands.get(1), operands.get(0)) : operands;
    }
}
