package dev.pista.engine.source.read;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.source.draft.Instruction;
import dev.pista.engine.source.draft.Instruction.Phase;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.Outside;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.source.script.LineEnds;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.FunctionNameContext;
import dev.pista.engine.text.grammar.SqlParser.QualifiedNameContext;
import dev.pista.engine.text.grammar.SqlParser.RelationContext;
import dev.pista.engine.text.grammar.SqlParser.RoleContext;
import dev.pista.engine.text.grammar.SqlParser.RolesContext;
import dev.pista.engine.text.grammar.SqlParser.TypeNameContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** What a reader works with: the statement's text, its directives, the names around it, and what it yields. */
final class StatementScope {
    private static final String UNSUPPORTED = "ignored unsupported statement: ";

    private final Source source;
    private final Outside outside;
    private final FileSettings before;
    private final List<ParsedStatement.Lookup> lookups = new ArrayList<>();
    private final List<ObjectId> declares = new ArrayList<>();
    private final List<Instruction> instructions = new ArrayList<>();
    private final List<ParsedStatement.Problem> problems = new ArrayList<>();
    private final Directives directives;
    private FileSettings settings;
    private List<String> unreadNames = List.of();
    private ParsedStatement.@Nullable Problem skipped;
    private @Nullable Renames renamedSchema;

    StatementScope(Chunk chunk, String lineEnd, FileSettings settings, Outside outside) {
        source = new Source(chunk, lineEnd);
        this.outside = outside;
        this.settings = settings;
        before = settings;
        directives = new Directives(source, problems::add);
    }

    Source source() {
        return source;
    }

    Directives directives() {
        return directives;
    }

    FileSettings settings() {
        return settings;
    }

    void setSettings(FileSettings changed) {
        settings = changed;
    }

    /** The node's place, with the hints of those of the directives above it that may stand there. */
    Mark mark(ParserRuleContext node, DirectiveKind... allowed) {
        List<Directives.Written> taken = directives.takeWritten(Source.from(node), allowed);
        return new Mark(source.span(node), taken.isEmpty() ? List.of() : DirectiveArguments.hints(this, taken));
    }

    /** The type that a text apart from the statement names, looked up as the statement's are; null if it is no type. */
    @Nullable
    TypeRef type(String text) {
        Chunk chunk = new Splitter(text).chunkAt(0);
        if (chunk.code().isEmpty()) {
            return null;
        }
        StatementScope inner = new StatementScope(chunk, LineEnds.LF, settings, outside);
        try {
            TypeNameContext node = Grammar.parse(inner.source, SqlParser::typeName);
            TypeRef type = node.getStop().getStopIndex() + 1 == text.length() ? TypeReader.read(inner, node) : null;
            lookups.addAll(inner.lookups);
            return type;
        } catch (Mistake noType) {
            return null;
        }
    }

    /** The name as it is written. A database ahead of the schema is left out. */
    Name written(QualifiedNameContext node) {
        int to = Source.to(node);
        int tokens = to - Source.from(node);
        if (tokens > 5) {
            throw source.mistake(node, "improper qualified name: too many dots");
        }
        return new Name(
                tokens == 1 ? "" : source.token(to - 3).value(),
                source.token(to - 1).value());
    }

    Name written(FunctionNameContext node) {
        return node.qualifiedName() != null ? written(node.qualifiedName()) : Name.bare(source.value(node));
    }

    /** The full name of something that the statement creates, which takes up names of these kinds. */
    Name declared(Name written, Kind... kinds) {
        Name name = written.schema().isEmpty() ? new Name(settings.creationSchema(), written.name()) : written;
        for (Kind kind : kinds) {
            declares.add(ObjectId.of(kind, name));
        }
        if (kinds.length > 0) {
            settings = settings.withVacated(name, false);
        }
        return name;
    }

    /** The name of something that the statement refers to. Its schema is empty if it is built in or unknown. */
    Name resolve(Kind kind, Name written) {
        if (!written.schema().isEmpty()) {
            return written.schema().equals("pg_catalog") ? Name.bare(written.name()) : written;
        }
        return new Name(lookUp(kind, written, false), written.name());
    }

    /** For a name such as {@code _mood}, which PostgreSQL gives to the array of a type, that type; else null. */
    @Nullable
    Name arrayElement(Name written) {
        if (!written.name().startsWith("_") || !lookUp(Kind.TYPE, written, true).isEmpty()) {
            return null;
        }
        Name element = written.sibling(written.name().substring(1));
        String schema = lookUp(Kind.TYPE, element, false);
        return schema.isEmpty() ? null : new Name(schema, element.name());
    }

    private String lookUp(Kind kind, Name written, boolean filesOnly) {
        List<String> path = written.schema().isEmpty() ? settings.pathFor(written.name()) : List.of(written.schema());
        ParsedStatement.Search search = new ParsedStatement.Search(kind, written.name(), path, filesOnly);
        String schema = search.schemaIn(outside);
        lookups.add(new ParsedStatement.Lookup(search, schema));
        return schema;
    }

    Name resolve(Kind kind, QualifiedNameContext node) {
        return resolve(kind, written(node));
    }

    /** The same for what the files should declare, which if unknown is taken to be where they would create it. */
    Name own(Kind kind, Name written) {
        return written.schema().isEmpty() ? declared(resolve(kind, written)) : written;
    }

    Name relation(QualifiedNameContext node) {
        return own(Kind.TABLE, written(node));
    }

    Name relation(RelationContext node) {
        if (node.OPERATOR_SIGN() != null) {
            source.requireSymbol(Source.to(node) - 1, "*");
        }
        return relation(node.qualifiedName());
    }

    /** A role's name; empty for the one that runs the statement. */
    String role(RoleContext node) {
        return node.name() == null ? "" : source.value(node.name());
    }

    List<String> roles(RolesContext node) {
        return node.role().stream().map(this::role).toList();
    }

    void emit(ParserRuleContext node, Consumer<SchemaDraft> effect) {
        emit(Phase.OBJECTS, source.span(node), effect);
    }

    void emit(Phase phase, Span span, Consumer<SchemaDraft> effect) {
        String role = settings.role();
        instructions.add(new Instruction(phase, span, role == null ? effect : draft -> draft.actAs(role, effect)));
    }

    /** Declares an object that needs no other to be there first. */
    void declare(SchemaObject object, Mark mark, OnClash onClash) {
        emit(Phase.OBJECTS, mark.span(), draft -> draft.declare(object, mark, onClash));
    }

    void warn(Span span, String message) {
        problems.add(new ParsedStatement.Problem(Diagnostic.Severity.WARNING, message, span));
    }

    /** Warns that the statement is not read, with advice if that is not empty. */
    void unsupported(String advice) {
        warn(source.whole(), unsupportedMessage(source.chunk(), advice));
        excuseNames();
    }

    /** Notes that the statement may make or change what it names, which must then not be dropped. */
    void leaveUnread(UnreadStatement.Form form) {
        Span whole = source.whole();
        String text = source.chunk().text().substring(whole.start(), whole.end());
        emit(Phase.NOTES, whole, draft -> draft.leaveUnread(form, text));
    }

    void renameSchema(ObjectId old, String name) {
        renamedSchema = new Renames(Map.of(old, old.withName(name)), Map.of());
        settings = settings.withVacated(new Name(old.name(), ""), true).withVacated(new Name(name, ""), false);
    }

    static String unsupportedMessage(Chunk chunk, String advice) {
        return UNSUPPORTED + StatementText.oneLine(chunk) + (advice.isEmpty() ? "" : " (" + advice + ")");
    }

    /** Counts the statement among those that have no bearing on the schema. */
    void skip(String kind) {
        skipped = new ParsedStatement.Problem(Diagnostic.Severity.WARNING, kind, source.whole());
    }

    void fail(Mistake mistake) {
        problems.removeIf(problem -> problem.message().startsWith(UNSUPPORTED));
        problems.add(new ParsedStatement.Problem(
                Diagnostic.Severity.ERROR, mistake.getMessage(), mistake.spanOr(source.whole())));
        instructions.clear();
        declares.clear();
        directives.forgetUnused();
        excuseNames();
    }

    private void excuseNames() {
        Chunk chunk = source.chunk();
        if (!chunk.has(0, "do") && !chunk.has(0, "select")) {
            unreadNames = chunk.code().stream()
                    .filter(lexeme ->
                            lexeme.lexerType() == SqlParser.WORD || lexeme.lexerType() == SqlParser.QUOTED_NAME)
                    .map(lexeme -> Tokens.token(lexeme.lexerType(), chunk.text(), lexeme.start(), lexeme.end())
                            .value())
                    .filter(name -> chunk.has(0, "create") || problems.stream().anyMatch(StatementScope::isError))
                    .distinct()
                    .toList();
        }
    }

    private static boolean isError(ParsedStatement.Problem problem) {
        return problem.severity() == Diagnostic.Severity.ERROR;
    }

    ParsedStatement finish() {
        directives.reportUnused();
        return new ParsedStatement(
                before,
                settings,
                List.copyOf(lookups),
                List.copyOf(declares),
                List.copyOf(instructions),
                List.copyOf(problems),
                unreadNames,
                skipped,
                renamedSchema);
    }
}
