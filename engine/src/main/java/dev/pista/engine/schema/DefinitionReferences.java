package dev.pista.engine.schema;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Finds the names in a {@link Definition}. Built-in ones, which have no schema, are left out. */
public final class DefinitionReferences {
    private static final Set<String> TYPES = Set.of("arguments", "stype", "mstype", "type", "storage");

    private DefinitionReferences() {}

    /**
     * What must exist before it. A routine or operator comes without its arguments and stands for all of that name, and
     * a {@code TYPE} may be the row type of a table or view. Commutators and negators are no such need.
     */
    public static Set<ObjectId> of(Definition definition) {
        Set<ObjectId> found = new LinkedHashSet<>();
        definition.id().arguments().stream()
                .map(TypeRef::name)
                .filter(name -> !name.schema().isEmpty())
                .forEach(name -> found.add(ObjectId.of(Kind.TYPE, name)));
        definition.attributes().values().forEach((attribute, sql) -> {
            if (attribute.equals("wrapper")) {
                found.add(ObjectId.global(
                        Kind.FOREIGN_DATA_WRAPPER, Tokens.of(sql).get(0).value()));
            } else if (!attribute.equals("commutator") && !attribute.equals("negator")) {
                mentions(definition, attribute, sql).forEach(mention -> found.add(mention.id()));
            }
        });
        return found;
    }

    /** The attributes with each name that they mention replaced. */
    public static Options renamed(Definition definition, UnaryOperator<ObjectId> rename) {
        Map<String, String> renamed = new TreeMap<>();
        definition.attributes().values().forEach((attribute, sql) -> {
            String value = attribute.equals("wrapper")
                    ? quote(rename.apply(ObjectId.global(
                                    Kind.FOREIGN_DATA_WRAPPER,
                                    Tokens.of(sql).get(0).value()))
                            .name())
                    : replace(sql, mentions(definition, attribute, sql), rename);
            boolean member = attribute.startsWith("operator ") || attribute.startsWith("function ");
            renamed.put(
                    member ? replace(attribute, mentions(definition, "type", attribute), rename) : attribute, value);
        });
        return Options.of(renamed);
    }

    private record Mention(ObjectId id, int start, int end) {}

    private static String replace(String sql, List<Mention> mentions, UnaryOperator<ObjectId> rename) {
        List<TextEdit> edits = new ArrayList<>();
        for (Mention mention : mentions) {
            Name name = rename.apply(mention.id()).qualifiedName();
            String text = mention.id().kind() == Kind.OPERATOR ? Attributes.operatorSql(name) : name.sql();
            edits.add(new TextEdit(mention.start(), mention.end(), text));
        }
        return TextEdit.applyAll(edits, sql);
    }

    private static List<Mention> mentions(Definition definition, String attribute, String sql) {
        List<Token> tokens = Tokens.of(sql);
        List<Mention> mentions = new ArrayList<>();
        int depth = 0;
        for (int i = 0; i + 2 < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.is("(") || token.is(")")) {
                depth += token.is("(") ? 1 : -1;
            } else if (token.isName() && tokens.get(i + 1).is(".")) {
                Token last = tokens.get(i + 2);
                Kind kind = !last.isName() ? Kind.OPERATOR : depth > 0 ? Kind.TYPE : kind(attribute);
                String method = kind != Kind.OPERATOR_FAMILY
                        ? ""
                        : attribute.equals("family") ? definition.id().parent() : "btree";
                mentions.add(new Mention(
                        new ObjectId(kind, token.value(), method, last.value(), List.of()), token.start(), last.end()));
            }
        }
        return mentions;
    }

    /** What a name outside parentheses is. After an operator of a class, it is the family that sorts its results. */
    private static Kind kind(String attribute) {
        if (TYPES.contains(attribute)) {
            return Kind.TYPE;
        } else if (attribute.equals("family") || attribute.startsWith("operator ")) {
            return Kind.OPERATOR_FAMILY;
        } else if (attribute.startsWith(Attributes.MAPPING)) {
            return Kind.TEXT_SEARCH_DICTIONARY;
        }
        return switch (attribute) {
            case "copy" -> Kind.TEXT_SEARCH_CONFIGURATION;
            case "parser" -> Kind.TEXT_SEARCH_PARSER;
            case "template" -> Kind.TEXT_SEARCH_TEMPLATE;
            default -> Kind.ROUTINE;
        };
    }
}
