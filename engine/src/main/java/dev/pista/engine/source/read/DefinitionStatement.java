package dev.pista.engine.source.read;

import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.draft.Instruction.Phase;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.source.script.LineEnds;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.AlterDefinitionContext;
import dev.pista.engine.text.grammar.SqlParser.CreateDefinitionContext;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@code CREATE} or {@code ALTER} of one of the kinds that share the shape of a {@link Definition}, as
 * {@link DefinitionReader} sees it. Ranges are indexes into its tokens, the second one exclusive.
 */
final class DefinitionStatement {
    private final StatementScope in;
    private final SchemaDraft draft;
    private final Mark mark;
    private final OnClash onClash;
    private final List<Token> tokens;

    private DefinitionStatement(
            Chunk chunk, String lineEnd, FileSettings settings, SchemaDraft draft, Mark mark, OnClash onClash) {
        in = new StatementScope(chunk, lineEnd, settings, draft.outside());
        this.draft = draft;
        this.mark = mark;
        this.onClash = onClash;
        tokens = in.source().tokens(0, chunk.code().size());
    }

    static void create(StatementScope in, CreateDefinitionContext node) {
        Kind kind = ObjectNames.kind(in.source(), node.definitionKind());
        if (node.qualifiedName() != null) {
            in.declared(in.written(node.qualifiedName()), kind);
        } else if (node.operatorName() != null) {
            in.declared(ObjectNames.operatorName(in.source(), node.operatorName()), kind);
        }
        Mark mark = in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.IGNORE);
        defer(
                in,
                Phase.DEFINITIONS,
                mark,
                OnClash.of(node.orReplace() != null, node.ifNotExists() != null),
                DefinitionReader::read);
        if (kind == Kind.TEXT_SEARCH_CONFIGURATION) {
            defer(
                    in,
                    Phase.DEFINITION_CHANGES,
                    mark,
                    OnClash.FAIL,
                    statement -> new TextSearchDefinitions(statement).copyAgain());
        }
    }

    static void alter(StatementScope in, AlterDefinitionContext node) {
        defer(in, Phase.DEFINITION_CHANGES, in.mark(node), OnClash.FAIL, DefinitionReader::read);
    }

    private static void defer(
            StatementScope in, Phase phase, Mark mark, OnClash onClash, Consumer<DefinitionStatement> reader) {
        TokenChecks.checkNoStatementWithin(in.source(), 1);
        Chunk chunk = in.source().chunk();
        String lineEnd = in.source().lineEnd();
        FileSettings settings = in.settings();
        in.emit(
                phase,
                mark.span(),
                draft -> reader.accept(new DefinitionStatement(chunk, lineEnd, settings, draft, mark, onClash)));
    }

    /** The whole statement without its semicolon. */
    List<Token> tokens() {
        return tokens;
    }

    String text(int from, int to) {
        return in.source().text(from, to);
    }

    TypeRef type(int from, int to) {
        return parse(
                from,
                to,
                part -> TypeReader.read(
                        part,
                        Grammar.parse(part.source(), SqlParser::standaloneType).typeName()));
    }

    /** A list of parameters without its parentheses. */
    List<Parameter> parameters(int from, int to) {
        return from >= to
                ? List.of()
                : parse(
                        from,
                        to,
                        part -> ParameterReader.read(
                                part,
                                Grammar.parse(part.source(), SqlParser::standaloneParameters)
                                        .parameter()));
    }

    /** The full name of what the statement creates. */
    Name declaredName(Name written) {
        return in.declared(written);
    }

    /** The schema is empty if the name is built in or unknown. */
    Name resolve(Kind kind, Name written) {
        return in.resolve(kind, written);
    }

    FileSettings settings() {
        return in.settings();
    }

    List<List<TypeRef>> builtInSignatures(Kind kind, String name) {
        return draft.outside().builtInSignatures(kind, name);
    }

    @Nullable
    Surroundings surroundings() {
        return draft.outside().surroundings();
    }

    @Nullable
    SchemaObject find(ObjectId id) {
        return draft.find(id);
    }

    Collection<SchemaObject> objects() {
        return draft.objects();
    }

    List<ObjectId> overloads(Name routine) {
        return draft.overloads(routine);
    }

    void declare(Definition definition) {
        draft.declare(definition, mark, onClash);
    }

    /** Declares what PostgreSQL creates along with another object, unless it is there. */
    void declareImplied(Definition definition) {
        if (draft.find(definition.id()) == null) {
            draft.add(definition, mark.withoutHints(), true);
        }
    }

    void replace(Definition definition) {
        draft.replace(definition);
    }

    /** Warns that the statement is not read. */
    void unsupported() {
        draft.warn(StatementScope.unsupportedMessage(in.source().chunk(), ""));
    }

    Mistake error(int token, String message) {
        return new Mistake(
                message, in.source().span(in.source().chunk().code().get(Math.min(token, tokens.size() - 1))));
    }

    private <T> T parse(int from, int to, Function<StatementScope, T> reader) {
        if (from >= to) {
            throw in.source().syntaxError(from, "");
        }
        try {
            return reader.apply(new StatementScope(
                    new Splitter(text(from, to)).chunkAt(0), LineEnds.LF, in.settings(), draft.outside()));
        } catch (Mistake mistake) {
            throw error(from, mistake.getMessage());
        }
    }
}
