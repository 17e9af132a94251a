package dev.pista.engine.source.read;

import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.ObjectRef;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.AlterRoutineContext;
import dev.pista.engine.text.grammar.SqlParser.CreateRoutineContext;
import dev.pista.engine.text.grammar.SqlParser.ResultColumnContext;
import dev.pista.engine.text.grammar.SqlParser.ReturnClauseContext;
import dev.pista.engine.text.grammar.SqlParser.RoutineOptionContext;
import dev.pista.engine.text.grammar.SqlParser.StandardBodyContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads functions and procedures. */
final class RoutineReader {
    private static final float USUAL_COST = 100;
    private static final float USUAL_ROWS = 1000;

    private RoutineReader() {}

    static void create(StatementScope in, CreateRoutineContext node) {
        Name name = in.declared(in.written(node.functionName()), Kind.ROUTINE);
        List<Parameter> parameters = parameters(in, node);
        ReturnClauseContext clause = node.returnClause();
        boolean returnsSet = clause != null && (clause.SETOF() != null || clause.TABLE() != null);
        RoutineOptions options = new RoutineOptions(in, node.routineOption());
        String language = language(in.source(), node);
        boolean compiled = language.equals("c") || language.equals("internal");
        Routine.Traits usual = new Routine.Traits(
                Routine.Volatility.VOLATILE,
                false,
                false,
                false,
                "UNSAFE",
                compiled ? 1 : USUAL_COST,
                returnsSet ? USUAL_ROWS : 0,
                false,
                null);
        Routine written = options.applyTo(new Routine(
                name,
                parameters,
                returns(in, node, parameters),
                returnsSet,
                language,
                body(in.source(), node, name, language),
                usual,
                List.of()));
        Mark own = in.mark(
                node,
                DirectiveKind.RENAMED_FROM,
                DirectiveKind.RESULTS_UNCHANGED,
                DirectiveKind.IGNORE,
                DirectiveKind.LINT_IGNORE);
        Mark mark = options.isReadable() ? own : own.with(Directive.Flag.IGNORE);
        OnClash onClash = OnClash.of(node.orReplace() != null, false);
        in.emit(node, draft -> draft.declare(settled(draft, written), mark, onClash));
    }

    static void alter(StatementScope in, AlterRoutineContext node) {
        ObjectRef ref = ObjectNames.routine(in, node.objectName());
        RoutineOptions options = new RoutineOptions(in, node.routineOption());
        in.emit(node, draft -> {
            ObjectId id = requireNonNullElse(ref.find(draft), ref.id());
            if (draft.find(id) == null && draft.outside().holds(id.qualifiedName())) {
                draft.warn("ignored ALTER: " + ref + " is not declared");
                return;
            }
            draft.replace(options.applyTo(draft.require(id, Routine.class)));
            draft.addHints(id, options.isReadable() ? List.of() : List.of(Directive.Flag.IGNORE));
        });
    }

    private static Routine settled(SchemaDraft draft, Routine written) {
        return new Routine(
                written.name(),
                ParameterReader.settled(draft, written.parameters()),
                written.returns() == null ? null : ParameterReader.settled(draft, written.returns()),
                written.returnsSet(),
                written.language(),
                written.body(),
                written.traits(),
                written.settings());
    }

    private static List<Parameter> parameters(StatementScope in, CreateRoutineContext node) {
        List<Parameter> parameters = new ArrayList<>(ParameterReader.read(in, node.parameter()));
        if (node.returnClause() != null) {
            for (ResultColumnContext column : node.returnClause().resultColumn()) {
                parameters.add(new Parameter(
                        Parameter.Mode.TABLE,
                        in.source().value(column.label()),
                        ParameterReader.type(in, column.routineType()),
                        null));
            }
        }
        return parameters;
    }

    private static @Nullable TypeRef returns(StatementScope in, CreateRoutineContext node, List<Parameter> parameters) {
        ReturnClauseContext clause = node.returnClause();
        if (node.PROCEDURE() != null) {
            if (clause != null) {
                throw in.source().mistake(clause, "a procedure has no RETURNS clause");
            }
            return null;
        } else if (clause != null && clause.routineType() != null) {
            return ParameterReader.type(in, clause.routineType());
        }
        List<Parameter> outputs =
                parameters.stream().filter(Parameter::isOutput).toList();
        if (outputs.isEmpty()) {
            throw in.source().mistake(node, "a function needs a RETURNS clause or an OUT parameter");
        }
        return outputs.size() == 1 ? outputs.get(0).type() : TypeRef.builtIn("record");
    }

    private static String language(Source source, CreateRoutineContext node) {
        Optional<String> language = option(node, SqlParser.LANGUAGE).map(source::value);
        if (language.isEmpty() && node.standardBody() == null) {
            throw source.mistake(node, "the routine has no LANGUAGE");
        }
        return language.orElse("sql").toLowerCase(Locale.ROOT);
    }

    private static Routine.Body body(Source source, CreateRoutineContext node, Name name, String language) {
        RoutineOptionContext given = option(node, SqlParser.AS).orElse(null);
        StandardBodyContext standard = node.standardBody();
        if ((given == null) == (standard == null)) {
            throw source.mistake(node, "the routine needs exactly one body");
        } else if (given == null) {
            if (standard.BEGIN() != null && Source.last(standard) != SqlParser.END) {
                throw source.mistake(standard, "BEGIN ATOMIC has no END");
            }
            TokenChecks.checkNoStatementWithin(source, Source.from(standard));
            return new Routine.Standard(source.expression(standard));
        }
        List<String> strings = source.values(given.string());
        if (language.equals("c")) {
            return new Routine.Source(strings.size() > 1 ? strings.get(1) : name.name(), strings.get(0));
        }
        return new Routine.Source(strings.get(0), null);
    }

    private static Optional<RoutineOptionContext> option(CreateRoutineContext node, int keyword) {
        return node.routineOption().stream()
                .filter(option -> Source.first(option) == keyword)
                .findFirst();
    }
}
